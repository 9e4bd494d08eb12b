// What the page does. Text from a user or the server is only ever given to `textContent`, so it is never markup.
window.studio = (() => {
  const VARIATIONS = 6;
  const THUMBNAIL_TEXTURE = 256;
  const SETTLE_MS = 150; // A slider that is being dragged asks for nothing.
  const CAMERA_DEGREES = [60, 68]; // as the thumbnails
  const VIEWER_FOV = 0.8; // radians, from top to bottom
  const VIEWER_LEAST_METRES = 0.2; // Its camera comes no nearer than 0.1 m.
  const UNCHANGED = { __type__: "update" };

  let picture = null; // the file, as its owner saved it
  let chosen = null; // the prompt, picture and seeds of the variation in the viewer
  let shownUrl = null;
  let select = null; // has Gradio call `show` with its controls' values
  const running = {};

  const find = (selector) => document.querySelector(selector);
  const say = (selector, text) => (find(selector).textContent = text);
  const randomSeed = () => Math.floor(Math.random() * 1e6);
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

  function report(text, state = "") {
    say("#status", text);
    find("#status").className = state;
  }

  // Abandons the task of that name, whose waiting request the server then skips.
  function restart(task) {
    running[task]?.abort();
    running[task] = new AbortController();
    return running[task].signal;
  }

  async function post(route, fields, signal) {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value ?? "");
    const reply = await fetch(`/api/${route}`, { method: "POST", body, signal }).catch(() => {
      throw new Error("The server does not answer.");
    });
    if (!reply.ok) {
      const { detail } = await reply.json().catch(() => ({ detail: reply.statusText }));
      throw new Error(detail.replace(/^./, (first) => first.toUpperCase()));
    }
    const url = URL.createObjectURL(await reply.blob());
    const name = decodeURIComponent(reply.headers.get("Content-Disposition").split("UTF-8''")[1]);
    return { url, name, fact: (header) => JSON.parse(reply.headers.get(`X-${header}`)) };
  }

  function emptyGrid(state) {
    for (const image of document.querySelectorAll("#grid img")) URL.revokeObjectURL(image.src);
    const tile = () => Object.assign(document.createElement("button"), { disabled: true, className: state });
    const tiles = Array.from({ length: VARIATIONS }, tile);
    find("#grid").replaceChildren(...tiles);
    return tiles;
  }

  function choose(tile, variation) {
    for (const other of tile.parentNode.children) other.ariaPressed = other === tile;
    chosen = { ...variation, texture_seed: variation.seed };
    select();
  }

  function remarks(made) {
    const nearest = made.fact("Nearest-Known");
    const doubt = `This is far from what the model learned. The nearest that it knows: ${nearest.join("; ")}.`;
    return [...(nearest.length ? [doubt] : []), ...made.fact("Warnings")].join("\n");
  }

  async function vary({ prompt, seed, faces }) {
    const signal = restart("vary");
    const tiles = emptyGrid("waiting");
    const variation = { prompt, image: picture, seed: seed?.trim() || randomSeed() };
    say("#note", "");
    try {
      for (const tile of tiles) {
        const made = await post("thumbnail", { ...variation, faces, texture_size: THUMBNAIL_TEXTURE }, signal);
        const own = { ...variation, seed: made.fact("Seed") };
        const label = Object.assign(document.createElement("span"), { textContent: `seed ${own.seed}` });
        tile.append(Object.assign(new Image(), { src: made.url, alt: "Variation" }), label);
        Object.assign(tile, { disabled: false, className: "" });
        tile.onclick = () => {
          choose(tile, own);
          find("#stage").scrollIntoView({ behavior: "smooth", block: "nearest" });
        };
        if (tile === tiles[0]) {
          say("#note", remarks(made));
          choose(tile, own);
        }
        variation.seed = own.seed + 1;
      }
    } catch (error) {
      if (signal.aborted) return;
      say("#note", error.message);
      for (const tile of tiles) tile.className = "";
    }
  }

  // From which the whole object is in view, however it is turned.
  function distance(sides) {
    const { clientWidth, clientHeight } = find("#viewer");
    const halfAngle = Math.atan(Math.tan(VIEWER_FOV / 2) * Math.min(1, clientWidth / clientHeight));
    return (0.55 * Math.hypot(...sides)) / Math.sin(halfAngle);
  }

  // The update for the viewer.
  async function show(settings) {
    if (!chosen) return UNCHANGED;
    const signal = restart("show");
    const asked = { ...chosen, ...settings };
    const enlarged = asked.size > 0 ? Math.max(1, VIEWER_LEAST_METRES / asked.size) : 1;
    report("Making the mesh", "busy");
    try {
      await pause(SETTLE_MS);
      const made = await post("generate", { ...asked, size: asked.size && asked.size * enlarged }, signal);
      const sides = made.fact("Dimensions").map((side) => Number((side / enlarged).toPrecision(3)));
      const seeds = `seed ${asked.seed} · texture seed ${asked.texture_seed}`;
      say("#caption b", [asked.image?.name, asked.prompt?.trim()].filter(Boolean).join(" · "));
      say("#caption span", `${made.fact("Faces").toLocaleString("en")} faces · ${sides.join(" × ")} m · ${seeds}`);
      report("");
      find("#studio").dataset.ready = "";
      URL.revokeObjectURL(shownUrl);
      shownUrl = made.url;
      const value = { path: made.name, url: made.url, meta: { _type: "gradio.FileData" } };
      return { ...UNCHANGED, value, camera_position: [...CAMERA_DEGREES, distance(sides) * enlarged] };
    } catch (error) {
      if (!signal.aborted) report(error.message, "failed");
      return UNCHANGED;
    }
  }

  function recolour(settings) {
    chosen &&= { ...chosen, texture_seed: randomSeed() };
    return show(settings);
  }

  async function download(settings) {
    if (!chosen) return;
    report(`Writing ${settings.format.toUpperCase()}`, "busy");
    try {
      const made = await post("generate", { ...chosen, ...settings });
      Object.assign(document.createElement("a"), { href: made.url, download: made.name }).click();
      report("");
      pause(60_000).then(() => URL.revokeObjectURL(made.url));
    } catch (error) {
      report(error.message, "failed");
    }
  }

  function watchPicture(element) {
    const [input, image, label, remove] = ["input", "img", "span", "button"].map((tag) => element.querySelector(tag));
    const invitation = label.textContent;
    function take(file) {
      picture = file ?? null;
      URL.revokeObjectURL(image.src);
      if (file) image.src = URL.createObjectURL(file);
      label.textContent = file?.name ?? invitation;
      image.hidden = remove.hidden = !file;
      input.value = "";
    }
    input.onchange = () => take(input.files[0]);
    image.onerror = () => (image.hidden = true); // The server reads formats that browsers do not.
    remove.onclick = () => take(null);
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    document.addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      take(event.dataTransfer.files[0]);
    });
  }

  function watchGrid(onSelect) {
    select = onSelect;
    emptyGrid("");
  }

  return { vary, show, recolour, download, watchPicture, watchGrid };
})();
