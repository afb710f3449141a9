import{a,b,c}from"./chunk-IZERS76K.js";import"./chunk-YFNOFNXC.js";import"./chunk-AJY6O2ZC.js";export{a as CarryOnBanners,b as CarryOnOffer,c as CarryOnRow};
