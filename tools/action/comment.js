// Keeps one comment on a pull request up to date. The action runs it from its own folder, where
// nothing is installed or built, so it is plain JavaScript without dependencies.
import { existsSync, readFileSync } from 'node:fs';

const { env } = process;
const PAGE_SIZE = 100;
const UNFINISHED =
  '### ❌ ws-shared did not finish\n\nNothing is known of this change. The log of the job says why.\n';

class Refused extends Error {}

async function ask(method, path, body) {
  const response = await fetch(env.GITHUB_API_URL + path, {
    method,
    headers: {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${env.TOKEN}`,
      'content-type': 'application/json',
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (response.ok) return response.json();
  const Failure = [403, 404].includes(response.status) ? Refused : Error;
  throw new Failure(`GitHub answered ${response.status} to ${method} ${path}`);
}

/** Anybody can write our mark, and could edit such a comment afterwards. So the author must be the token's. */
async function authorTest() {
  try {
    const { login } = await ask('GET', '/user');
    return (user) => user?.login === login;
  } catch (error) {
    // The token of a job or of an app has no user.
    if (error instanceof Refused) return (user) => user?.type === 'Bot';
    throw error;
  }
}

async function findComment(comments, mark) {
  const isOurs = await authorTest();
  for (let page = 1; ; page++) {
    const listed = await ask('GET', `${comments}?per_page=${PAGE_SIZE}&page=${page}`);
    const found = listed.find(({ body, user }) => body?.startsWith(mark) && isOurs(user));
    if (found || listed.length < PAGE_SIZE) return found;
  }
}

async function keepComment() {
  const { pull_request: pull } = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8'));
  if (!pull) return;
  const repository = `/repos/${env.GITHUB_REPOSITORY}`;
  // A slow run, or one that is started again, must not overwrite the comment on a later commit.
  const { head } = await ask('GET', `${repository}/pulls/${pull.number}`);
  if (head.sha !== pull.head.sha) {
    console.log('The pull request has a later commit, so its comment is left alone.');
    return;
  }
  const mark = `<!-- ws-shared ${encodeURIComponent(env.COMMENT_KEY)} -->\n`;
  const report = existsSync(env.REPORT) ? readFileSync(env.REPORT, 'utf8') : UNFINISHED;
  const body = `${mark}${report}\n<sub>For commit ${head.sha}</sub>\n`;
  const comments = `${repository}/issues/${pull.number}/comments`;
  const earlier = await findComment(comments, mark);
  if (!earlier) await ask('POST', comments, { body });
  else if (earlier.body !== body)
    await ask('PATCH', `${repository}/issues/comments/${earlier.id}`, { body });
}

// The check's own step decides whether the job fails.
try {
  await keepComment();
} catch (error) {
  const reason = error.message.replace(/[%\r\n]/g, encodeURIComponent);
  console.log(
    error instanceof Refused
      ? `::notice::The token may not comment, so the report is only in the job's summary. To comment, a job needs "pull-requests: write", which a fork's never has. ${reason}.`
      : `::warning::The comment could not be written, so an earlier one may be out of date. ${reason}.`,
  );
}
