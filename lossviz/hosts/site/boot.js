// Starts the site, and says why if it cannot, or if there is a newer one. The build puts this inside
// each page, since it must run even where no other file will load.

const { version, path, scene } = document.documentElement.dataset;
const QUIET_TIME = 10_000; // The least between two looks for a newer site, while she is at work.
const UPDATED = "This site has been updated.";

// A host may serve this page as /training, /training/ or /training/index.html.
const home = new URL(location.href);
const folder = home.pathname.replace(/\/(index(\.html)?)?$/, "");
home.pathname = `${folder.slice(0, path ? folder.lastIndexOf("/") : undefined)}/`;
const assetAt = (name) => new URL(`${version}/${name}`, home).href;

const trouble = document.getElementById("trouble");
let lookedAt = performance.now();

/** @param {string} text */
function say(text) {
  trouble.querySelector("span").textContent = text;
  trouble.hidden = false;
}

/** @returns {Promise<boolean>} False if the host cannot be asked. */
async function isOutdated() {
  lookedAt = performance.now();
  const response = await fetch(new URL(`version.txt?${Date.now()}`, home), { cache: "no-store" }).catch(() => null);
  const latest = response?.ok ? await response.text() : "";
  return latest.startsWith("assets-") && latest.trim() !== version;
}

/** @param {string} symptom */
async function cause(symptom) {
  if (location.protocol === "file:") return "This site must be served, and not opened from disk. In its folder, run: python -m http.server";
  if (origin === "null") return "This frame's sandbox stops lossviz from loading. Add allow-same-origin to it, or open the frame in a tab of its own.";
  if (await isOutdated()) return UPDATED;
  for (const [ending, type] of [["js", "javascript"], ["css", "css"]]) {
    const response = await fetch(assetAt(`site.${ending}`), { cache: "no-store" }).catch(() => null);
    if (!response) return "The site cannot be reached. Check your connection.";
    if (!response.ok) return `The site's host answered ${response.status}. Try again in a while.`;
    const served = response.headers.get("Content-Type") ?? "no type";
    if (!served.includes(type)) return `The site's host serves .${ending} files as ${served}. It must serve them as text/${type}.`;
  }
  return `lossviz could not be loaded: ${symptom}.`;
}

/**
 * @param {string} tag
 * @param {object} properties
 */
function addToHead(tag, properties) {
  document.head.append(Object.assign(document.createElement(tag), properties));
}

async function lookForNewer() {
  if (!trouble.textContent.includes(UPDATED) && (await isOutdated())) say(UPDATED);
}

const explain = async (symptom) => say(await cause(symptom));
const onMissing = () => explain("a file did not arrive");

// A style sheet of the wrong media type loads, and is then ignored.
function startSite() {
  const hasStyles = getComputedStyle(document.body).getPropertyValue("--lv-above");
  if (hasStyles) addToHead("script", { type: "module", src: assetAt("site.js"), onerror: onMissing });
  else onMissing();
}

document.querySelector("main").replaceChildren();
addToHead("link", { rel: "stylesheet", href: assetAt("site.css"), onload: startSite, onerror: onMissing });
addToHead("link", { rel: "modulepreload", href: assetAt("site.js") });
for (const name of [scene, "lessons"]) addToHead("link", { rel: "preload", href: assetAt(`${name}.bin`), as: "fetch", crossOrigin: "" });
addToHead("link", { rel: "icon", href: assetAt("icon.svg") });

document.getElementById("reload").onclick = () => location.reload();
document.getElementById("dismiss").onclick = () => (trouble.hidden = true);
addEventListener("loadfailure", ({ detail }) => explain(detail));
document.addEventListener("visibilitychange", () => document.hidden || lookForNewer());
for (const type of ["pointerup", "keyup"]) {
  addEventListener(type, () => performance.now() - lookedAt > QUIET_TIME && lookForNewer(), true);
}

// A page from a cache is replaced at once. If a reload has not helped, another would not either.
isOutdated().then((isOld) => {
  if (isOld && performance.getEntriesByType("navigation")[0]?.type === "navigate") location.reload();
  else if (isOld) say(UPDATED);
});
