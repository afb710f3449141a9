import{a,b}from"./chunk-Z7L6AXW4.js";import"./chunk-WQO5KARS.js";export{b as Notifications,a as NotificationsScreen};
