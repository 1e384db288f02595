// Gives a small app a localStorage, and fills its fields in again. The window stores each change that is posted to it.
function remember(entered) {
  const values = new Map(Object.entries(entered ?? {}));
  function keep(key, value) {
    if ((values.get(key) ?? null) === value) return;
    if (value === null) values.delete(key);
    else values.set(key, value);
    parent.postMessage({ entered: key, value }, "*");
  }
  const keysUnder = (prefix) => [...values.keys()].filter((key) => key.startsWith(prefix));

  const item = "item:";
  const names = () => keysUnder(item).map((key) => key.slice(item.length));
  const methods = {
    getItem: (name) => values.get(item + name) ?? null,
    setItem: (name, value) => keep(item + name, String(value)),
    removeItem: (name) => keep(item + name, null),
    clear: () => names().forEach(methods.removeItem),
    key: (index) => names()[index] ?? null,
  };
  // Pages also use the items as properties.
  const storage = new Proxy(methods, {
    get(_, name) {
      if (name === "length") return names().length;
      return name in methods ? methods[name] : values.get(item + String(name));
    },
    set(_, name, value) {
      methods.setItem(name, value);
      return true;
    },
    deleteProperty(_, name) {
      methods.removeItem(name);
      return true;
    },
    has: (_, name) => name in methods || values.has(item + String(name)),
    ownKeys: names,
    getOwnPropertyDescriptor(_, name) {
      const value = values.get(item + String(name));
      return value === undefined ? undefined : { value, enumerable: true, configurable: true, writable: true };
    },
  });
  Object.defineProperty(window, "localStorage", { value: storage });

  // A field is known by its names, and by its place among those that have the same.
  function fields() {
    const found = new Map();
    const counts = new Map();
    for (const field of document.querySelectorAll("input, textarea, select, [contenteditable]")) {
      if (["password", "file", "hidden"].includes(field.type)) continue;
      const name = `field:${field.type}:${field.id || field.name || field.getAttribute("aria-label") || ""}`;
      counts.set(name, (counts.get(name) ?? 0) + 1);
      found.set(`${name}:${counts.get(name)}`, field);
    }
    return found;
  }
  const isTicked = (field) => field.type === "checkbox" || field.type === "radio";
  function read(field) {
    if (isTicked(field)) return String(field.checked);
    if (field.type === "select-multiple") return JSON.stringify([...field.selectedOptions].map(({ value }) => value));
    return field.isContentEditable ? field.innerHTML : String(field.value);
  }
  function write(field, value) {
    if (isTicked(field)) field.checked = value === "true";
    else if (field.type === "select-multiple") {
      for (const option of field.options) option.selected = JSON.parse(value).includes(option.value);
    } else if (field.isContentEditable) field.innerHTML = value;
    else field.value = value;
  }

  // Only fields that the user has touched are kept, so that one which the app fills in, as with today's date, stays its own.
  const touched = new WeakSet();
  let kept = new Set();
  function keepFields() {
    const current = [...fields()].filter(([, field]) => touched.has(field));
    const keys = new Set(current.map(([key]) => key));
    for (const key of kept) if (!keys.has(key)) keep(key, null);
    for (const [key, field] of current) keep(key, read(field));
    kept = keys;
  }
  function notice(event) {
    if (event.type === "input") touched.add(event.target);
    keepFields();
    setTimeout(keepFields); // The app may answer by emptying a field.
  }
  function restore() {
    // The fields are found anew each time, since filling one in may make others.
    for (const key of keysUnder("field:")) {
      const field = fields().get(key);
      if (!field) continue;
      touched.add(field);
      kept.add(key);
      const value = values.get(key);
      if (read(field) === value) continue;
      write(field, value);
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
    for (const type of ["input", "change", "click", "keydown"]) addEventListener(type, notice, true);
  }
  // This waits for the app's own handlers, which may make the fields.
  addEventListener("load", () => setTimeout(restore));
  addEventListener("input", (event) => event.isTrusted && touched.add(event.target), true);
}
