import type { JSX } from 'preact';
import type { Explanation } from '../../../common/schema/context.js';
import { TextField } from '../parts/fields.js';
import { Answered, Message } from '../parts/status.js';
import { go, opening } from '../state/address.js';
import { useAnswer } from '../state/answers.js';
import { given } from '../state/choices.js';
import { setting, submitting } from '../state/form.js';
import { shortUris } from '../wording.js';
import { taskRequest } from './request.js';
import { FINE_SETTINGS } from './task-form.js';

const STANDINGS: Record<Explanation['standing'], string> = {
  selected: 'is in',
  excluded: 'was reached, and left out',
  deduplicated: 'is given as something else',
  not_reached: 'is out, since nothing led to it',
  unknown: 'is not in the index',
};

export function Verdict({ uri }: { uri: string }): JSX.Element {
  const request = taskRequest();
  const name = (object: string): void =>
    go({ ...setting({ uris: [...(request.uris ?? []), object].join('\n') }), ...opening([FINE_SETTINGS]) });
  return (
    <Answered asked={useAnswer('devcontext/explain', { ...request, uri, render: true })}>
      {({ standing, detail, object }) => (
        <div class="notice info verdict">
          <p role="status">
            <strong>
              {shortUris(uri)} {STANDINGS[standing]}
            </strong>
            <Message text={shortUris(detail)} />
          </p>
          {object && (standing === 'excluded' || standing === 'not_reached') && (
            <button type="button" class="more" onClick={() => name(object)}>
              Name it in <code>uris</code>
            </button>
          )}
        </div>
      )}
    </Answered>
  );
}

export function Why(): JSX.Element {
  const asked = given('why');
  return (
    <div class="why">
      <form class="inline" onSubmit={submitting(['why'])}>
        <TextField name="why" placeholder="Its path, id or URI">
          Why is a file in or out?
        </TextField>
        <button type="submit">Ask</button>
      </form>
      {asked && <Verdict uri={asked} />}
    </div>
  );
}
