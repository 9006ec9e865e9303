// Notes, corrections and claims. A refusal keeps what was typed, and a success shows the page anew.

const author = () => localStorage.getItem("author") ?? "";

async function saveAndShow(job, values, focusId) {
  const told = await (await change(job, { ...values, author: author() })).json();
  stayAndGo(address, focusId, ["Saved.", ...told]);
}

function startForms(section) {
  const [which, name, forms] = [section.querySelector(".which"), section.querySelector(".author"), section.querySelectorAll("form")];
  which.id = "which-form";
  which.addEventListener("change", () => forms.forEach((form, i) => (form.hidden = i !== which.selectedIndex)));
  name.value = author();
  name.addEventListener("input", () => localStorage.setItem("author", name.value.trim()));
  for (const form of forms) {
    const [button, problem] = [form.querySelector("button"), form.querySelector(".warning")];
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (button.ariaDisabled) return;
      [button.ariaDisabled, button.textContent] = [true, "Saving…"];
      try {
        await saveAndShow(form.dataset.job, { ...Object.fromEntries(new FormData(form)), ...JSON.parse(form.dataset.fixed) }, which.id);
      } catch (error) {
        [button.ariaDisabled, button.textContent, problem.hidden] = [null, "Save", false];
        problem.replaceChildren(...withCode(error.message));
      }
    });
  }
}

function tell(messages) {
  const box = document.getElementById("told");
  const close = html("button", { "aria-label": "Close", onclick: () => box.replaceChildren() }, "×");
  box.replaceChildren(...(messages.length ? [html("div", {}, messages.map((message) => html("p", {}, withCode(message)))), close] : []));
}

/** A table of notes or claims, each with the button that takes it back. */
widgets.curated = (figure, data) => {
  function undo({ id }) {
    const question = data.undo.question.replace("#", id);
    const answer = data.undo.answer ? prompt(question) : confirm(question) || null;
    if (answer == null) return;
    tell(["Saving, and checking the results…"]);
    saveAndShow(data.undo.job, { ids: String(id), ...(data.undo.answer && { [data.undo.answer]: answer }) }).catch((error) => tell([error.message]));
  }
  const column = { title: "", value: () => null, cell: (row) => html("td", {}, linkButton(data.undo.text, `${data.undo.text} number ${row.id}`, () => undo(row))) };
  return widgets.table(figure, data, data.undo && data.total ? [column] : []);
};
