// A file that has been chosen is kept until Python has read it, even if she leaves the page first.

import { tabStorage } from "../../web/address.js";
import { forget, keep, recall } from "./shelter.js";

/**
 * Makes a panel's uploads outlast it, and takes up one that an earlier panel had begun.
 * @param {import("../../web/panel.js").Panel} panel
 * @param {Promise<void>} ready Python's.
 * @param {AbortSignal} signal Of the panel's removal.
 */
export async function keepUnreadFile(panel, ready, signal) {
  const { upload, scene } = panel.host;
  const key = `lossviz unread ${scene}`; // In the tab's storage: the file's token in the shelter.
  const forgetUnread = () => {
    if (tabStorage()[key]) forget(tabStorage()[key]);
    delete tabStorage()[key];
  };

  panel.host.upload = async (file, replaces) => {
    if (!file && replaces === panel.state.latest("upload")) forgetUnread();
    if (!file) return upload(null, replaces);
    forgetUnread();
    const token = `unread ${Math.random()}`;
    tabStorage()[key] = token;
    await Promise.all([keep(token, { file }), ready]);
    signal.throwIfAborted();
    try {
      const stored = await upload(file, replaces);
      if (signal.aborted) await upload(null, stored); // The next panel will read it afresh.
      return stored;
    } finally {
      if (!signal.aborted && tabStorage()[key] === token) forgetUnread();
    }
  };

  const token = tabStorage()[key];
  const unread = token && (await recall(token));
  if (unread && !signal.aborted && !panel.uploads) panel.upload("upload", unread.file);
}
