// The student's page: her place in a class, and the answer that is on its way.

import { followTheme, setText } from "../../../web/dom.js";
import { keep, recall } from "../../../web/keeping.js";
import { classSocket, randomToken } from "./membership.js";
import { PhoneStep } from "./step.js";

const BASE = new URL("lossviz/", location.href).href;
const OFFLINE = "The connection is lost. Trying again…";
const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

class Student {
  /** @param {string} code */
  constructor(code) {
    this.code = code;
    const kept = recall("student");
    // Her token is new for each class, so that nothing links her answers in one to those in another.
    this.record = kept?.code === code ? kept : { code, token: randomToken() };
    this.step = new PhoneStep(byId("step"), code, (answer, round) => this.answer(answer, round));
    this.socket = classSocket(BASE, code, {
      onopen: () => this.socket.send({ student: this.record.token, run: this.record.run }),
      onlost: () => setText(byId("notice"), OFFLINE),
      onmessage: (message) => this.hear(message),
    });
  }

  /** @param {Record<string, any>} message */
  hear({ run, view, own, received, refused, round, problem, delay, gone }) {
    if (run) this.arrive(run);
    if (view) this.follow(view, own);
    const { unsent } = this.record;
    if (unsent && unsent.answer === (received ?? refused) && unsent.round === round) this.note({ unsent: null });
    if (received !== undefined) this.step.showReceived(received, round);
    if (problem || delay) this.step.showProblem(problem ?? delay);
    if (gone) this.leave(gone);
  }

  /** @param {string} run */
  arrive(run) {
    this.note({ run });
    byId("notice").replaceChildren();
    if (this.record.unsent) this.socket.send(this.record.unsent);
  }

  /** @type {(view: Record<string, any>, own: Record<string, any>) => void} */
  follow(view, own) {
    this.step.draw(view, own);
    const { unsent } = this.record;
    if (unsent && unsent.round === view.round) this.step.showSending(unsent.answer);
  }

  /** It is kept until the server has answered it. @type {(answer: string, round: number) => void} */
  answer(answer, round) {
    this.note({ unsent: { answer, round } });
    this.step.showSending(answer);
    this.socket.send(this.record.unsent);
  }

  /** @param {object} changes */
  note(changes) {
    this.record = { ...this.record, ...changes };
    keep("student", this.record);
  }

  /** @param {string} why */
  leave(why) {
    this.socket.close();
    this.step.remove();
    askForCode(why);
  }
}

/** @param {string} why */
function askForCode(why) {
  byId("notice").replaceChildren(...(why ? [why] : []));
  byId("entry").hidden = false;
}

/** @param {string} typed */
function join(typed) {
  const code = typed.replace(/[\s-]/g, "");
  byId("code").value = code;
  if (!/^\d{6}$/.test(code)) return askForCode(typed && "A class's code has six digits.");
  history.replaceState(null, "", `?code=${code}`);
  byId("entry").hidden = true;
  new Student(code);
}

byId("entry").onsubmit = (event) => {
  event.preventDefault();
  join(byId("code").value);
};
followTheme(document.querySelector("main"));
join(new URLSearchParams(location.search).get("code") ?? "");
