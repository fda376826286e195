import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const BOT = { login: 'github-actions[bot]', type: 'Bot' };
const PERSON = { login: 'maintainer', type: 'User' };
const TOKENS = {
  write: { user: BOT, mayWrite: true },
  read: { user: BOT, mayWrite: false },
  personal: { user: PERSON, mayWrite: true },
};

/** A stand-in on loopback for the part of GitHub's REST API that the action uses, with pull request 7 of acme/gitops. */
export async function startGithub() {
  const github = { url: '', head: 'a'.repeat(40), comments: [], isDown: false };
  const answer = async (request) => {
    const { pathname, searchParams } = new URL(request.url, github.url);
    const token = TOKENS[request.headers.authorization?.replace('Bearer ', '')];
    const call = `${request.method} ${pathname.replace('/repos/acme/gitops', '')}`;
    const refused = [403, { message: 'Resource not accessible by integration' }];
    if (github.isDown) return [502, {}];
    if (!token) return [401, { message: 'Bad credentials' }];
    if (call === 'GET /user') return token.user === BOT ? refused : [200, token.user];
    if (call === 'GET /pulls/7') return [200, { head: { sha: github.head } }];
    if (call === 'GET /issues/7/comments') {
      const size = Math.min(Number(searchParams.get('per_page') ?? 30), 100);
      const page = Number(searchParams.get('page') ?? 1);
      return [200, github.comments.slice((page - 1) * size, page * size)];
    }
    if (!token.mayWrite) return refused;
    const { body } = await json(request);
    if (body.length > 65_536) return [422, { message: 'Body is too long' }];
    if (call === 'POST /issues/7/comments') {
      github.comments.push({ id: github.comments.length + 1, user: token.user, body });
      return [201, github.comments.at(-1)];
    }
    const comment = github.comments.find(({ id }) => call === `PATCH /issues/comments/${id}`);
    return comment ? [200, Object.assign(comment, { body })] : [404, { message: 'Not Found' }];
  };
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  github.url = `http://127.0.0.1:${server.address().port}`;
  return github;
}
