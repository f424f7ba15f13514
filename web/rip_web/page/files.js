// Saves the files that Python makes, by a download or through the share sheet.
import { app } from "./dom.js";
import { send } from "./python.js";

let heldBytes = null;
let unsavedFile = null;

/** Takes the contents of the next frame's file, which as JSON would take long to cross. */
export function holdFileBytes(bytes) {
  heldBytes = bytes;
}

function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// In an iOS home-screen app a download link does nothing, and the share sheet is how files are saved.
async function save(file) {
  const { name, bytes, whenSaved } = file;
  const type = name.endsWith(".json") ? "application/json" : "text/plain";
  unsavedFile = null;
  try {
    await (navigator.standalone
      ? navigator.share({ files: [new File([bytes], name, { type })] })
      : download(name, bytes));
  } catch {
    unsavedFile = file;
  }
  if (unsavedFile || whenSaved) send({ do: unsavedFile ? "file-not-saved" : whenSaved });
}

/** After long work the share sheet may need a new tap, and nobody sees a hidden page's download. */
export function offerFile({ name, whenSaved }, afterLongWork) {
  const file = { name, bytes: heldBytes, whenSaved };
  heldBytes = null;
  if (!afterLongWork) return save(file);
  const needsTap = navigator.standalone ? !navigator.userActivation?.isActive : document.hidden;
  unsavedFile = file;
  // A big file takes a while to hand over, so not in the task that has drawn the page.
  setTimeout(() => (needsTap ? send({ do: "file-ready" }) : save(file)));
}

// Straight from the tap, since making a big file again could outlast the permission to share it.
function saveAgain(event) {
  if (!unsavedFile || !event.target.closest("[data-do=save-file-again]")) return;
  // Python hears of the tap first, or it would clear the news of a save that fails at once.
  event.stopPropagation();
  send({ do: "save-file-again" });
  save(unsavedFile);
}
app.addEventListener("click", saveAgain, { capture: true });
