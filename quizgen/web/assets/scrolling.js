// A formula or a table that is too wide scrolls inside itself, and then a keyboard must be able to reach it.
import { initializeElements } from "./page.js";

const SCROLLERS = ".qg-display, .md-typeset__scrollwrap, table:not([class])";

initializeElements(".md-content", (content) => {
  const resizeObserver = new ResizeObserver((entries) => entries.forEach(({ target }) => updateTabIndex(target)));
  const observeScrollers = () =>
    content.querySelectorAll(SCROLLERS).forEach((scroller) => resizeObserver.observe(scroller));
  new MutationObserver(observeScrollers).observe(content, { childList: true, subtree: true });
  document.fonts.ready.then(() => content.querySelectorAll(SCROLLERS).forEach(updateTabIndex));
  observeScrollers();
});

function updateTabIndex(scroller) {
  if (scroller.scrollWidth > scroller.clientWidth + 1) scroller.tabIndex = 0;
  else scroller.removeAttribute("tabindex");
}
