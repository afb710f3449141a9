// The app's whole set of components.
export { AgentText } from "./AgentText.tsx";
export { Actions, Button, Command, copyText, IconButton } from "./Button.tsx";
export { Field, FilePicker, Form, Search, Segmented, Select, Toggle } from "./forms.tsx";
export { type Live, useLive, useNow } from "./hooks.ts";
export { Icon } from "./Icon.tsx";
export type { IconName } from "./icons.ts";
export { Footer, Group, Instructions, Row, Screen, Tally, type Tone } from "./layout.tsx";
export { Prose } from "./Prose.tsx";
export { goBack, navigate } from "./router.ts";
export { ask, confirm, Sheet, useLeaveGuard } from "./Sheet.tsx";
export { preload, Slot } from "./Slot.tsx";
export { Badge, Banner, Empty, Loaded, Progress, Spinner } from "./status.tsx";
export { formatAgo, formatClock, formatDateTime, formatDuration } from "./time.ts";
export { attempt, errorText, toast } from "./toast.tsx";
export { chosenAgent, NoAgents, WithAgent } from "./WithAgent.tsx";
export { formatCount, formatList } from "./words.ts";
