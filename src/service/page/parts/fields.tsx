import type { ComponentChildren, JSX } from 'preact';
import { field, fieldNames, go } from '../state/address.js';
import { useAnswer } from '../state/answers.js';
import { bound, isEdited, submit, submitting, type, typed } from '../state/form.js';
import { labelWorktrees } from '../wording.js';

interface FieldProps {
  name: string;
  children: ComponentChildren;
}

export function TextField({ name, placeholder, children }: FieldProps & { placeholder?: string }): JSX.Element {
  return (
    <label>
      <span>{children}</span>
      <input type="text" spellcheck={false} autocapitalize="off" placeholder={placeholder} {...bound(name)} />
    </label>
  );
}

/** The fields that `chosenFleet` reads. */
export function FleetFields(): JSX.Element {
  return (
    <>
      <TextField name="base" placeholder="The default branch">
        Base
      </TextField>
      <TextField name="refs" placeholder="Such as origin/*">
        Branches to compare
      </TextField>
    </>
  );
}

export function CheckField({ name, children }: FieldProps): JSX.Element {
  return (
    <label class="wide check">
      <input
        type="checkbox"
        checked={typed(name) !== ''}
        onChange={(event) => type({ [name]: event.currentTarget.checked ? 'yes' : '' })}
      />
      <span>{children}</span>
    </label>
  );
}

/** Every view asks for the list, so this is also how a service that has stopped answering is noticed. */
export function RepositoryField(): JSX.Element | null {
  const repositories = useAnswer('repositories', {}).answer?.repositories ?? [];
  const chosen = field('repository') ?? repositories[0]?.name;
  const isListed = repositories.some(({ name }) => name === chosen);
  if (repositories.length === 0 || (repositories.length === 1 && isListed)) return null;
  // Paths, worktrees and open rows mean nothing in another repository. The words of a task may.
  const choose = (repository: string): void => {
    const dropped = fieldNames().filter((name) => !name.endsWith('intent'));
    go({ ...Object.fromEntries(dropped.map((name) => [name, undefined])), repository });
  };
  return (
    <label class="repository">
      Repository
      <select value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
        {repositories.map(({ name, error }) => (
          <option key={name} value={name}>
            {error ? `${name} (cannot answer)` : name}
          </option>
        ))}
        {!isListed && <option value={chosen}>{chosen} (not served)</option>}
      </select>
    </label>
  );
}

/** A closed list cuts a longer one short, and names often differ only at their ends. */
const LONG_LABEL = 16;

/** A worktree or a ref. Choosing one clears the other. */
export function TreeFields({ onPick }: { onPick?: () => void }): JSX.Element {
  const worktrees = useAnswer('worktrees', {}).answer?.worktrees ?? [];
  const labels = labelWorktrees(worktrees);
  const served = worktrees.find((worktree) => worktree.served);
  const others = worktrees.filter((worktree) => worktree.reachable && !worktree.served);
  const named = typed('worktree');
  const known = [served, ...others].find((one) => one?.path === named || one?.branch === named);
  const chosen = known?.served ? '' : (known?.path ?? named);
  const label = labels.get(chosen) ?? '';
  const pick = (worktree: string): void => {
    type({ worktree, ref: '' });
    onPick?.();
  };
  return (
    <>
      <label>
        Worktree
        <select value={typed('ref') ? 'ref:' : chosen} onChange={(event) => pick(event.currentTarget.value)}>
          <option value="">{served ? `${labels.get(served.path)} (served)` : 'The served one'}</option>
          {others.map(({ path }) => (
            <option key={path} value={path}>
              {labels.get(path)}
            </option>
          ))}
          {named && !known && <option value={named}>{named}</option>}
          {typed('ref') && <option value="ref:">None: the ref is read</option>}
        </select>
      </label>
      <label>
        Or a ref
        <input
          type="text"
          spellcheck={false}
          autocapitalize="off"
          placeholder="Branch or commit"
          value={typed('ref')}
          onInput={(event) => type({ ref: event.currentTarget.value, worktree: '' })}
        />
      </label>
      {label.length > LONG_LABEL && <p class="wide quiet">Worktree: {label}</p>}
    </>
  );
}

/** The form above a view. With `worktree` among its fields, it begins with the choice of a tree. */
export function Toolbar({ names, children }: { names: readonly string[]; children?: ComponentChildren }): JSX.Element {
  return (
    <form class="inline toolbar" aria-label="What to show" onSubmit={submitting(names)}>
      {names.includes('worktree') && <TreeFields onPick={() => submit(names)} />}
      {children}
      <button type="submit" class={isEdited(names) ? 'primary' : ''}>
        Show
      </button>
      {isEdited(names) && <p class="tag warning">Not shown yet</p>}
    </form>
  );
}
