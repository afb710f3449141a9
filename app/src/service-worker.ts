// Serves the app from its own cache, so that it opens offline, and turns each push into a notification.
import { installFeatures } from "./features/list.ts";
import { receiveAll } from "./inbox/background.ts";
import { onPush } from "./notifications/push.ts";
import { allFeatures } from "./shell/features.ts";

declare const self: ServiceWorkerGlobalScope;
/** Filled in by build.mjs. */
declare const BUNDLE: { id: string; files: string[] };

installFeatures(allFeatures);

const { scope } = self.registration;
const cacheName = `${scope} ${BUNDLE.id}`;

async function install() {
  const cache = await caches.open(cacheName);
  // One at a time: each takes a Lambda, and a new AWS account may have only ten.
  for (const file of BUNDLE.files) {
    // Some static hosts redirect index.html to the folder, and a redirected response cannot open a page.
    const url = file === "index.html" ? scope : file;
    const request = new Request(url, { cache: "no-cache" });
    // An asset's name holds its hash, so an earlier version's copy will do.
    const held = file.startsWith("assets/") && (await caches.match(request, { ignoreVary: true }));
    await (held ? cache.put(request, held) : addWithRetries(cache, request));
  }
}

async function addWithRetries(cache: Cache, request: Request) {
  for (const pauseMs of [500, 2000, 5000]) {
    try {
      return await cache.add(request);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
  await cache.add(request);
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(`${scope} `) && name !== cacheName) await caches.delete(name);
  }
  await self.clients.claim();
}

async function openApp(path: string) {
  const [page] = await self.clients.matchAll({ type: "window" });
  if (!page) return self.clients.openWindow(`${scope}#${path}`);
  page.postMessage({ open: path });
  return page.focus();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.data === "activate" && self.skipWaiting());
self.addEventListener("push", (event) =>
  event.waitUntil(onPush(self.registration, event.data?.text() ?? "")),
);

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openApp(event.notification.data?.path ?? "/"));
});

self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  const file = url.slice(scope.length) || "index.html";
  if (event.request.method !== "GET" || !url.startsWith(scope) || !BUNDLE.files.includes(file)) return;
  // What waits on the relay is fetched while the page's code loads. The page reports a failure itself.
  if (file === "index.html") event.waitUntil(receiveAll().catch(() => {}));
  const cached = caches.match(file === "index.html" ? scope : url, { cacheName, ignoreVary: true });
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
});
