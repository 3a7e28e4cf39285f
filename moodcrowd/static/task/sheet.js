// The answer sheet: one item, and a widget for each of the study's questions.
//
// A widget is `questions/KIND.js`. Its default export takes the question's element and a context,
// {question, alone, player, changed(), submit(), claimText()}, and returns:
//   show(item, value)   draw the item, with an earlier value or undefined
//   value()             the answer, or undefined
//   press(key)          optional: true if the key was used
//   isInstant           optional: it submits by itself, so no Submit button is needed

const isBlank = (value) => value === undefined || value === "" || value?.length === 0;

export async function createSheet(questions, { player, changed, submit }) {
  const text = document.getElementById("text");
  const roots = document.querySelectorAll("#questions > .question");
  const modules = await Promise.all(questions.map(({ kind }) => import(`../questions/${kind}.js`)));
  let unclaimedText = text;

  const parts = questions.map((question, index) => {
    const root = roots[index];
    const error = root.querySelector(":scope > .errorlist");
    const context = {
      question,
      alone: questions.length === 1,
      player,
      submit,
      changed() {
        error.hidden = true;
        changed(values());
      },
      /** The item's own text element, for the first widget that asks. Others draw a copy. */
      claimText() {
        const claimed = question.when ? null : unclaimedText;
        if (claimed) unclaimedText = null;
        return claimed;
      },
    };
    return { question, root, error, widget: modules[index].default(root, context) };
  });

  /** The answers so far. This also shows and hides the questions that depend on them. */
  function values() {
    const answers = {};
    for (const { question, root, widget } of parts) {
      const earlier = [answers[question.when?.question]].flat();
      root.hidden = Boolean(question.when) && !earlier.some((label) => question.when.labels.includes(label));
      if (!root.hidden) answers[question.name] = widget.value();
    }
    return answers;
  }

  const visible = () => parts.filter(({ root }) => !root.hidden);

  function complain({ root, error }, message) {
    error.textContent = message;
    error.hidden = false;
    root.querySelector("button, input, textarea, [tabindex='0']")?.focus({ preventScroll: true });
    root.scrollIntoView({ block: "center" });
  }

  return {
    values,
    isInstant: parts.length === 1 && Boolean(parts[0].widget.isInstant),

    show(item, answers = {}) {
      text.textContent = item.text;
      player.load(item);
      for (const { question, widget, error } of parts) {
        error.hidden = true;
        widget.show(item, answers[question.name]);
      }
      values();
    },

    /** Whether every required question is answered. If not, the first that is not says so. */
    isComplete() {
      const missing = visible().find(({ question, widget }) => question.required && isBlank(widget.value()));
      if (missing) complain(missing, missing.root.dataset.missing);
      return !missing;
    },

    /** Put the server's objection beside its question. False if it names none. */
    showErrors(errors) {
      const faulty = parts.find(({ question }) => Object.hasOwn(errors, question.name));
      if (faulty) complain(faulty, errors[faulty.question.name]);
      return Boolean(faulty);
    },

    /** A key goes to the question in focus, or else to the first that is still unanswered. */
    press(key) {
      const takers = visible().filter(({ widget }) => widget.press);
      const target =
        takers.find(({ root }) => root.contains(document.activeElement)) ??
        takers.find(({ widget }) => isBlank(widget.value())) ??
        takers[0];
      return Boolean(target?.widget.press(key));
    },
  };
}
