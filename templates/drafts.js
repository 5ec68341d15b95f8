// Carries what was typed and not yet saved across a step to another form or page, within this browser tab.
(() => {
  const {owner, notice} = document.currentScript.dataset;
  const page = document.currentScript.parentElement;
  const KEY = `umplugin ${owner}`;
  const KEPT_MS = 30 * 60000;
  const SHARED_FIELDS = ['sesskey', 'back', 'group', 'place', 'seen'];

  const forms = [...page.querySelectorAll('form.um-form')];
  const inputs = (form) => [...form.elements].filter((each) => each.matches('select, textarea, input:not([type=hidden])'));
  const isTick = (input) => ['checkbox', 'radio'].includes(input.type);
  const nameOf = (input) => (isTick(input) ? `${input.name}=${input.value}` : input.name);
  const valueOf = (input) => (isTick(input) ? input.checked : input.value);
  const untouched = (input) => {
    if (input.options) {
      return ([...input.options].find((option) => option.defaultSelected) ?? input.options[0]).value;
    }
    return isTick(input) ? input.defaultChecked : input.defaultValue;
  };
  const identity = (form) => {
    const own = [...form.querySelectorAll('[type=hidden]')].filter(({name}) => !SHARED_FIELDS.includes(name));
    return [form.getAttribute('action'), ...own.map(({name, value}) => `${name}=${value}`)].join(' ');
  };

  const stored = Object.entries(JSON.parse(sessionStorage.getItem(KEY) ?? '{}'));
  const drafts = Object.fromEntries(stored.filter(([, draft]) => draft.time > Date.now() - KEPT_MS));
  const store = () => sessionStorage.setItem(KEY, JSON.stringify(drafts));
  const keep = (sent) => {
    for (const form of forms) {
      const changed = inputs(form).filter((input) => valueOf(input) !== untouched(input));
      delete drafts[identity(form)];
      if (form !== sent && changed.length) {
        const values = Object.fromEntries(changed.map((input) => [nameOf(input), valueOf(input)]));
        drafts[identity(form)] = {time: Date.now(), values};
      }
    }
    store();
  };

  for (const form of forms) {
    const values = drafts[identity(form)]?.values ?? {};
    const typed = inputs(form).filter((input) => Object.hasOwn(values, nameOf(input)));
    for (const input of typed) {
      input[isTick(input) ? 'checked' : 'value'] = values[nameOf(input)];
    }
    if (typed.length) {
      form.prepend(Object.assign(document.createElement('p'), {className: 'um-notice', textContent: notice}));
      form.closest('details')?.setAttribute('open', '');
    }
    delete drafts[identity(form)];
  }
  store();
  page.addEventListener('submit', ({target}) => keep(target));
  page.addEventListener('click', ({target}) => target.closest('a:not([download])') && keep());
})();
