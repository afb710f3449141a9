// The vault's components, which load together.
export { VaultCard } from "./VaultCard.tsx";
export { VaultScreen } from "./VaultScreen.tsx";
