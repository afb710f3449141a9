import{a,b,c}from"./chunk-2GFQZBH7.js";import"./chunk-YWXDVU2Q.js";import"./chunk-IC6PJCKW.js";export{a as CarryOnBanners,b as CarryOnOffer,c as CarryOnRow};
