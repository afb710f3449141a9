// The screens load together.
export { CopyScreen, OfferScreen, StarterScreen, TemplatesScreen } from "./AddScreens.tsx";
export { RuleScreen } from "./RuleScreen.tsx";
export { RulesScreen } from "./RulesScreen.tsx";
