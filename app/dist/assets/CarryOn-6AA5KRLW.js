import{a,b,c}from"./chunk-JTVKHSCA.js";import"./chunk-D5CZJQF2.js";import"./chunk-WQO5KARS.js";export{a as CarryOnBanners,b as CarryOnOffer,c as CarryOnRow};
