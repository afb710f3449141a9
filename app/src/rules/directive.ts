export {
  isMatched as isEnforced,
  MAX_TITLE,
  parseRule as parseDirective,
  type Rule as Directive,
  sameTitle,
  weakens,
} from "./rule.ts";
