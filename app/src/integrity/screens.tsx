// These load together.
export { ReviewScreen } from "./ReviewScreen.tsx";
export { AlertBanners } from "./banners.tsx";
export { StatusBadges, StatusSection } from "./status.tsx";
