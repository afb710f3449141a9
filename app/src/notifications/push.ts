// What the service worker does with a push. A push says nothing of the request, so it fetches and decrypts.
import type { Notice } from "../features/feature.ts";
import { receiveAll } from "../inbox/background.ts";
import { fields } from "../protocol/json.ts";
import { requestNotice } from "../requests/check.ts";
import { listWaiting } from "../requests/store.ts";
import { getAgent } from "../storage/agents.ts";
import { read } from "../storage/db.ts";
import { isRequestPath, showWaiting } from "./badge.ts";

const TEST: Notice = {
  title: "Notifications work",
  body: "This is how a request will reach you.",
  path: "/",
};
const UNREAD: Notice = {
  title: "Agent Constitution",
  body: "An agent may need you. Open to check.",
  path: "/",
};
const TEST_UNREAD: Notice = {
  title: "The test arrived",
  body: "Requests could not be read, so a notification may not say what is asked. Open the app to check.",
  path: "/",
};

/** iOS ends the subscription after three pushes that show nothing. On a locked iPhone a read may never return. */
const SHOW_WITHIN_MS = 7000;

/** Always shows a notification, and soon. A test does all that a request's push does. */
export async function onPush(
  registration: Pick<ServiceWorkerRegistration, "showNotification">,
  payload: string,
) {
  const { notices: news = [], complete = false } = (await inTime(catchUp())) ?? {};
  const last = complete ? TEST : TEST_UNREAD;
  const notices = isTest(payload) ? [...news, last] : news.length > 0 ? news : [UNREAD];
  for (const { title, body, path } of notices) {
    await registration.showNotification(title, { body, tag: path, data: { path }, icon: "icon-180.png" });
  }
}

function isTest(payload: string): boolean {
  try {
    return fields(JSON.parse(payload)).test === true;
  } catch {
    return false;
  }
}

/** Gives undefined in place of a failure, or of a result that comes too late. */
function inTime<T>(work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), SHOW_WITHIN_MS);
    void work.then(resolve, () => resolve(undefined)).finally(() => clearTimeout(timer));
  });
}

async function catchUp(): Promise<{ notices: Notice[]; complete: boolean }> {
  const { notices, complete } = await receiveAll();
  const waiting = await read(listWaiting);
  void showWaiting(waiting);
  const alerts = notices.filter(({ path }) => !isRequestPath(path));
  // The page may have fetched a request first, so requests are told from storage, and a burst is told once.
  const newest = waiting.at(-1);
  const agent = newest && (await read((tx) => getAgent(tx, newest.agentId)));
  if (!agent) return { notices: alerts, complete };
  const notice = requestNotice(agent, newest);
  if (waiting.length > 1) notice.body += `\nand ${waiting.length - 1} more waiting`;
  return { notices: [...alerts, notice], complete };
}
