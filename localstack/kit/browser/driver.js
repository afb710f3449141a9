// Finds things as a person does, by their text. A function returns null for "not yet".
globalThis.testDriver = (() => {
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const front = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const nameOf = (element) =>
    tidy(element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).innerText);

  /** The first visible match whose name is `name`, or else starts with it, or else holds it. */
  function find(selector, name, within) {
    const scopes = within
      ? [...front().querySelectorAll("article, section, .banner, .row, .sheet-body")]
          .filter((scope) => tidy(scope.innerText).includes(within))
          .sort((a, b) => a.innerText.length - b.innerText.length)
      : [front()];
    for (const scope of scopes) {
      const all = [...scope.querySelectorAll(selector)].filter((element) => element.checkVisibility());
      const found =
        all.find((element) => nameOf(element) === name) ??
        all.find((element) => nameOf(element).startsWith(name)) ??
        all.find((element) => nameOf(element).includes(name));
      if (found) return found;
    }
    return null;
  }

  function set(element, value, event) {
    element.focus();
    element.value = value;
    element.dispatchEvent(new Event(event, { bubbles: true }));
    return true;
  }

  // A test must never reach a real push service. It may supply a subscription of its own.
  if (globalThis.PushManager) {
    const held = () => {
      const json = JSON.parse(localStorage.getItem("test-subscribed"));
      const unsubscribe = async () => localStorage.removeItem("test-subscribed");
      return json && { endpoint: json.endpoint, toJSON: () => json, unsubscribe };
    };
    PushManager.prototype.getSubscription = async () => held();
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
      localStorage.setItem("test-push-key", applicationServerKey);
      localStorage.setItem("test-subscribed", localStorage.getItem("test-subscription"));
      return held() ?? Promise.reject(new Error("the test supplied no push subscription"));
    };
  }

  // On a slow machine the screen can move between aiming and tapping. Such a tap is held back, and made again.
  let aimedAt = null;
  let missed = false;
  addEventListener(
    "click",
    (event) => {
      if (!aimedAt || !event.isTrusted) return;
      missed = !aimedAt.contains(event.target);
      aimedAt = null;
      if (!missed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    { capture: true },
  );

  return {
    missed: () => missed,
    shows: (text) => tidy(document.body.innerText).includes(tidy(text)),
    match: (pattern) => new RegExp(pattern).exec(document.body.innerText)?.[0] ?? null,
    async point(name, within, watch) {
      const element = find("button, a[href], summary, input[type=checkbox], input[type=radio]", name, within);
      if (!element || element.disabled || element.ariaBusy === "true") return null;
      if (front().getAnimations().length > 0) return null;
      element.scrollIntoView({ block: "nearest" });
      const box = element.getBoundingClientRect();
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      // Aim, and tap only if it is still there. A guarded button takes a moment to notice that it has moved.
      await new Promise((resolve) => setTimeout(resolve, element.closest(".guarded") ? 250 : 30));
      if (element.disabled || !element.contains(document.elementFromPoint(x, y))) return null;
      if (watch) aimedAt = element;
      return { x, y };
    },
    fill(label, value) {
      const field = find("textarea, input:not([type=checkbox], [type=radio], [type=file])", label);
      return field && set(field, value, "input");
    },
    choose(label, text) {
      const select = find("select", label);
      const option = select && [...select.options].find((candidate) => tidy(candidate.text).startsWith(text));
      return option ? set(select, option.value, "change") : null;
    },
    fileInput: (label) => find("input[type=file]", label),

    /** What axe-core objects to, and any target under 44 px, button that breaks a word or content wider than the screen. */
    async accessProblems() {
      const { violations } = await axe.run(document, { resultTypes: ["violations"], preload: false });
      const problems = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 200)}: ${tidy(node.failureSummary)}`),
      );
      for (const element of front().querySelectorAll("button, a[href], summary, input, select, textarea")) {
        const { width, height } = (element.closest("label") ?? element).getBoundingClientRect();
        if (element.checkVisibility() && Math.min(width, height) < 43.5) {
          problems.push(`the target "${nameOf(element)}" is only ${Math.round(width)}×${Math.round(height)} px`);
        }
      }
      for (const label of front().querySelectorAll(".button > span")) {
        const lines = Math.round(label.offsetHeight / parseFloat(getComputedStyle(label).lineHeight));
        if (lines > tidy(label.innerText).split(" ").length) problems.push(`a word of "${label.innerText}" is broken`);
      }
      if (document.documentElement.scrollWidth > screen.width) problems.push("the page scrolls sideways");
      return problems;
    },
  };
})();
