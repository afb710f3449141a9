import{a,b}from"./chunk-UCO43LU3.js";import"./chunk-3JBAPVLE.js";export{b as Notifications,a as NotificationsScreen};
