import{a,b,c}from"./chunk-5AAXKEBO.js";import"./chunk-MXRKUWDP.js";import"./chunk-3JBAPVLE.js";export{a as CarryOnBanners,b as CarryOnOffer,c as CarryOnRow};
