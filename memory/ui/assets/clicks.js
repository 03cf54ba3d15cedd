// No button acts twice. The second click of a double-click would repeat the action, or press whatever has
// taken the button's place. So would an impatient click before the page has answered the first.
if (!window.memloupeClicks) {
  window.memloupeClicks = true;
  const STATE = "data-test-script-state";
  let awaited = null;
  new MutationObserver((changes) => {
    if (changes.some((change) => change.target.getAttribute(STATE) === "notRunning")) awaited = null;
  }).observe(document.body, { subtree: true, attributeFilter: [STATE] });
  window.addEventListener(
    "click",
    (event) => {
      const button = event.target.closest(".stButton button, .stFormSubmitButton button");
      if (!button) return;
      if (event.detail > 1 || button === awaited) {
        event.preventDefault();
        event.stopPropagation();
      } else {
        awaited = button;
      }
    },
    { capture: true },
  );
}
