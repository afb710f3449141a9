import"./chunk-3JBAPVLE.js";
