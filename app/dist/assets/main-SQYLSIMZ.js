import"./chunk-AJY6O2ZC.js";
