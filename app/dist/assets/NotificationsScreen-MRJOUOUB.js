import{a,b}from"./chunk-Z3SD2MNI.js";import"./chunk-AJY6O2ZC.js";export{b as Notifications,a as NotificationsScreen};
