// One kind of question to the service. Its answer is always to the question asked last, so nothing stale can be drawn.

export class Inquiry {
  answer = null;
  failure = null;
  busy = false;
  #question = "null";
  #controller = new AbortController();
  #work;
  #onNews;

  /** `work(question, signal, tell)` calls `tell` with each answer. `onNews` is called after each, and at the end. */
  constructor(work, onNews) {
    [this.#work, this.#onNews] = [work, onNews];
  }

  asks(question) {
    return JSON.stringify(question) === this.#question;
  }

  /** Drops the former question and its answer, unless this is the same one. Null asks nothing. */
  pursue(question) {
    if (this.asks(question)) return;
    this.#controller.abort();
    [this.#controller, this.#question] = [new AbortController(), JSON.stringify(question)];
    [this.answer, this.failure, this.busy] = [null, null, question !== null];
    if (question !== null) this.#run(question, this.#controller.signal);
  }

  async #run(question, signal) {
    const tell = (news) => {
      if (signal.aborted) return;
      Object.assign(this, news);
      this.#onNews();
    };
    try {
      await this.#work(question, signal, (answer) => tell({ answer }));
      tell({ busy: false });
    } catch (error) {
      tell({ busy: false, failure: error.message });
    }
  }
}
