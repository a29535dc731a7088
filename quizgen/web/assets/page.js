// DOM helpers that all scripts share.

/**
 * Call `initialize` once for each matching element, on this page and on every later one. Material's instant navigation
 * replaces a page's content, but a module runs only once.
 */
export function initializeElements(selector, initialize) {
  const initialized = new WeakSet();
  const scanDocument = () => {
    for (const node of document.querySelectorAll(selector)) {
      if (initialized.has(node)) continue;
      initialized.add(node);
      initialize(node);
    }
  };
  scanDocument();
  window.document$?.subscribe(scanDocument);
}

/** Return a new HTML element with `className` and `children`. */
export function createElement(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/** Return a new SVG element with `attributes` and `children`. */
export function createSvg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
