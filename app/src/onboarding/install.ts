/** Only iOS has `standalone`. There, the Home Screen app cannot see what was stored in the browser. */
export const mustInstall =
  "standalone" in navigator && navigator.standalone === false && navigator.maxTouchPoints > 0;
