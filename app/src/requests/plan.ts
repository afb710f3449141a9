import type { Tx } from "../storage/db.ts";

/** Something that is done together with an approval. */
export interface ApprovalPlan {
  /** Replaces "Approve" on the button. */
  label?: string;
  /** Run in the decision's transaction, before and after it is queued. */
  before?(tx: Tx): Promise<void>;
  after?(tx: Tx): Promise<void>;
}
