// Fetches the panel from beside the page, whatever path a proxy has put the app under.

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), { onload, onerror }, attributes));
  });
}

export default async function (component) {
  const root = location.pathname.replace(new RegExp(`/?${component.data.path}/?$`), "");
  window.lossviz ??= (async (base) => {
    const [module] = await Promise.all([
      import(`${base}panel.js`),
      load("link", { rel: "stylesheet", href: `${base}panel.css` }),
    ]);
    let loading;
    const loadPlotly = () => (loading ??= load("script", { src: `${base}plotly.js` })).then(() => window.Plotly);
    return { mount: module.default, base, loadPlotly };
  })(`${location.origin}${root}/lossviz/`);
  const { mount, base, loadPlotly } = await window.lossviz.catch((error) => {
    window.lossviz = null; // The next page run tries again.
    throw error;
  });
  return mount(component, base, loadPlotly);
}
