import"./chunk-IC6PJCKW.js";
