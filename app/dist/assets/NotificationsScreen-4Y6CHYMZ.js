import{a,b}from"./chunk-2M4PJ5FV.js";import"./chunk-IC6PJCKW.js";export{b as Notifications,a as NotificationsScreen};
