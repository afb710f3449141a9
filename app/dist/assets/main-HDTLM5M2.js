import"./chunk-WQO5KARS.js";
