// What Python cannot do for our widgets, since keys and scrolling never reach the kernel.
//
// 1. Keep what is typed after a click on a widget away from the notebook, which would take "x" for
//    "cut this cell". At the 24 table it goes to the Answer box. Esc gives the keys back.
// 2. Scroll a widget into sight when its cell is run, and when one of its buttons is pressed.
//
// Each panel runs this file when it is shown, with `this` as an element inside it.

const SETTLING_TIME = 400; // milliseconds for a widget to be laid out, or for a double click
const TOOLBARS = 140; // pixels of the window's height that a widget cannot use

// Show all of the panel. If it is too tall, show its top, unless that would hide the button.
const bringIntoSight = (panel, button) => {
  const room = window.innerHeight - TOOLBARS;
  const top = panel.getBoundingClientRect().top;
  if (panel.offsetHeight <= room) {
    panel.scrollIntoView({ block: "nearest", behavior: "smooth" });
  } else if (!button || button.getBoundingClientRect().bottom - top < room / 2) {
    panel.scrollIntoView({ block: "start", behavior: "smooth" });
  }
};

// Shift+Enter makes the next cell the active one, and scrolls to it. After Run All, stay put.
setTimeout(() => {
  const cell = this.closest(".jp-Cell");
  if (cell?.matches(".jp-mod-active, :has(+ .jp-mod-active)")) {
    bringIntoSight(this.closest(".cardlab-panel"));
  }
}, SETTLING_TIME);

if (!window.cardlabGuardsKeys) {
  window.cardlabGuardsKeys = true;

  let current = null; // the panel that was last clicked or typed in
  let pointer = ""; // "mouse", "touch" or "pen"; or "" once Tab has moved the focus
  let scrolling = 0; // the timer of a scroll that is about to begin

  // A panel's keys are guarded in the whole output of its cell, blank space included.
  const outputAround = (element) => element.closest(".jp-Cell-outputWrapper, .output_wrapper");
  const panelAround = (element) =>
    element.closest(".cardlab-panel") ?? outputAround(element)?.querySelector(".cardlab-panel");
  const answerBox = (panel) => panel.querySelector(".cardlab-answer input");
  const takesText = (element) => element.matches(":read-write");
  const stop = (event) => event.stopPropagation();

  // Ctrl or Cmd. Windows reports AltGr, which types [ on many keyboards, as Ctrl with Alt.
  const isCommand = (event) => event.metaKey || (event.ctrlKey && !event.altKey);

  // The notebook still gets Ctrl+S, and Shift+Enter unless that may be the end of an answer.
  const isForNotebook = (event, panel) => {
    if (event.key === "Enter") {
      return (event.shiftKey || isCommand(event)) && !answerBox(panel);
    }
    return isCommand(event) && event.key.toLowerCase() === "s";
  };

  const isForAnswerBox = (event) => {
    if (takesText(event.target) || isCommand(event)) {
      return false;
    }
    if (event.key === "Enter" || event.key === " ") {
      return pointer !== ""; // after Tab, these two press the button that has the focus
    }
    return event.key.length === 1 || event.key === "Backspace";
  };

  const onPointerDown = (event) => {
    clearTimeout(scrolling); // nothing may move under a player who is still clicking
    current = panelAround(event.target);
    pointer = event.pointerType;
    if (current) {
      current.tabIndex = -1; // so that a click on a picture or on text gives the panel the focus
    }
  };

  const onClick = (event) => {
    const button = event.target.closest("button");
    const panel = button?.closest(".cardlab-panel");
    if (!panel) {
      return;
    }
    scrolling = setTimeout(bringIntoSight, SETTLING_TIME, panel, button);
    // Show where typing will go. Not after a touch, which would bring up a phone's keyboard.
    if (pointer === "mouse") {
      answerBox(panel)?.focus({ preventScroll: true });
    }
  };

  const leave = (panel) => {
    document.activeElement.blur();
    panel.closest(".jp-Cell, .cell")?.focus({ preventScroll: true });
    current = null;
  };

  const onKeyDown = (event) => {
    // When the button with the focus is disabled or hidden, the focus falls to the cell or the page.
    const focusHasFallen = current && event.target.contains(current);
    if (!focusHasFallen) {
      current = panelAround(event.target);
    }
    if (event.key === "Tab") {
      pointer = "";
    }
    if (!current) {
      outputAround(event.target)?.removeEventListener("keydown", stop); // its panel has gone
      return;
    }
    if (event.key === "Escape" && !event.isComposing) {
      stop(event);
      leave(current);
      return;
    }
    const guarded = outputAround(current) ?? current;
    if (isForNotebook(event, current)) {
      guarded.removeEventListener("keydown", stop);
      if (takesText(event.target)) {
        // ipywidgets lets no key out of a text box, so press the same key outside it.
        event.preventDefault();
        current.dispatchEvent(new KeyboardEvent("keydown", event));
      }
      return;
    }
    if (focusHasFallen) {
      stop(event);
    } else {
      guarded.addEventListener("keydown", stop); // later, so that a slider still gets its arrows
    }
    if (isForAnswerBox(event)) {
      answerBox(current)?.focus(); // the browser then types this very key into the box
    }
    if (event.key === "Enter" && !event.isComposing) {
      answerBox(current)?.dispatchEvent(new Event("change")); // send the text ahead of the key
    }
  };

  window.addEventListener("pointerdown", onPointerDown, { capture: true });
  window.addEventListener("click", onClick);
  window.addEventListener("keydown", onKeyDown, { capture: true });
}
