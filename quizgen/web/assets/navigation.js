// Makes links between pages work from `file://`, and Material's instant navigation work without `site_url`.

const config = JSON.parse(document.getElementById("__config")?.textContent ?? "{}");
const siteRoot = new URL("../../", import.meta.url).href;
const getPageAddress = ({ origin, pathname }) => origin + pathname;
const findLink = ({ target }) => target.closest?.("a[href]:not(svg *)");

/** From `file://`, a link to a directory would open a listing of its files. */
function appendIndexFile(event) {
  const link = findLink(event);
  if (link?.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
}

/** Material follows only the URLs of the sitemap, which is empty without `site_url`, and wrong on another port or path. */
function followLinkInstantly(event) {
  const link = findLink(event);
  const hasModifier = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || link.target || hasModifier || event.defaultPrevented) return;
  const address = getPageAddress(link);
  const navLinks = [...document.querySelectorAll("a.md-nav__link")].filter(({ href }) => href.startsWith(siteRoot));
  if (address === getPageAddress(location) || !navLinks.map(getPageAddress).includes(address)) return;
  event.preventDefault();
  // Material restores this offset on Back.
  history.replaceState({ x: scrollX, y: scrollY }, "");
  history.pushState(null, "", link.href);
  window.location$.next(new URL(link.href));
}

// Material renders the page again for the first change of location, even of the fragment alone, and so discards the
// state of every experiment. Such changes are hidden from it until it has navigated once.
let firstPageAddress = null;

/** The page registers this listener inline, since it must precede Material's. */
export function hideFragmentPopState(event) {
  if (getPageAddress(location) === firstPageAddress) event.stopImmediatePropagation();
}

/** Material ignores a link that has a target. */
function hideFragmentClick(event) {
  const link = findLink(event);
  if (link?.hash && getPageAddress(link) === firstPageAddress) link.target ||= "_self";
}

if (location.protocol === "file:") {
  for (const type of ["click", "auxclick", "contextmenu"]) document.addEventListener(type, appendIndexFile, true);
} else if (window.location$ && config.features?.includes("navigation.instant")) {
  firstPageAddress = getPageAddress(location);
  window.location$.subscribe(() => (firstPageAddress = null));
  document.addEventListener("click", hideFragmentClick, true);
  document.addEventListener("click", followLinkInstantly);
}
