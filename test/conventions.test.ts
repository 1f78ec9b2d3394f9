import { unwrap } from 'specrail';
import { conventionTemplates } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { describe, expect, it } from 'vitest';

const ROOT = 'openspec/conventions';
const textOf = async (project, file) => Buffer.from(await project.fs.read(file)).toString();
const planned = ({ plan }) => plan.steps[0].text;

describe('templates', () => {
  it.each([
    ['frontend', 7],
    ['backend', 8],
    ['ai-agent', 10],
    ['fullstack', 11],
    ['blank', 1],
  ])('%s has %i files, and states no rule', async (name, count) => {
    const project = memoryProject();
    expect(unwrap(await project.initConventions(conventionTemplates[name])).written).toHaveLength(count);
    expect(unwrap(await project.conventions()).text).toBe('');
  });

  it('serves each package of a monorepo, and keeps what exists', async () => {
    const project = memoryProject({ [`${ROOT}/web/guides/index.md`]: 'Mine' });
    const web = unwrap(await project.initConventions(conventionTemplates.frontend, { package: 'web' }));
    expect(web.kept).toEqual([`${ROOT}/web/guides/index.md`]);
    await project.initConventions(conventionTemplates.frontend, { package: 'admin' });
    const convention = { text: 'State lives in stores.', topic: 'state' };
    expect((await project.addConvention(convention)).diagnostics).toMatchObject([{ code: 'convention-invalid' }]);
    const placed = unwrap(await project.addConvention({ ...convention, package: 'web' }));
    expect(placed.file).toBe(`${ROOT}/web/components/state-management.md`);
    expect(unwrap(await project.conventions()).included).toEqual([web.kept[0], placed.file]);
  });

  it('refuses a package outside the folder', async () => {
    const outcome = await memoryProject().initConventions(conventionTemplates.blank, { package: '../../src' });
    expect(outcome.diagnostics).toMatchObject([{ code: 'path-outside' }]);
  });
});

describe('a stated convention', () => {
  it("takes the place of its section's TODO, and is added once", async () => {
    const project = memoryProject();
    await project.initConventions(conventionTemplates.frontend);
    for (const text of ['Tests sit\nbeside the code.', 'No mocks.', 'no  mocks.'])
      await project.addConvention({ text, topic: 'Tests' });
    expect(await textOf(project, `${ROOT}/testing/index.md`)).toContain(
      '## Conventions\n\n- Tests sit beside the code.\n- No mocks.\n\n## Quality Check\n\n<!-- TODO',
    );
  });

  it("goes to Superharness's folder where that is in use, with its line ends", async () => {
    const file = '.superharness/spec/guides/index.md';
    const project = memoryProject({ [file]: '\ufeff# Guides\r\n\r\n## Quality Check\r\n- Lint\r\n' });
    expect(unwrap(await project.addConvention({ text: 'Dates are UTC. <!--', topic: 'api' }))).toEqual({
      file,
      existing: ['Lint'],
    });
    expect(await textOf(project, file)).toBe(
      '\ufeff# Guides\r\n\r\n## Quality Check\r\n- Lint\r\n\r\n## Conventions\r\n\r\n- Dates are UTC. &lt;!--\r\n',
    );
  });

  it('replaces an entry, or marks it as migrating, in a plan that writes nothing', async () => {
    const before = '# G\n\n- State is\n  in Redux.\n- Other\n';
    const project = memoryProject({ [`${ROOT}/guides/index.md`]: before });
    const stated = { text: 'State is in Zustand.', replaces: 'State is in Redux.' };
    expect(planned(unwrap(await project.planConvention(stated)))).toBe('# G\n\n- State is in Zustand.\n- Other\n');
    expect(planned(unwrap(await project.planConvention({ ...stated, migrating: true })))).toContain(
      'Zustand. (Migrating from: State is in Redux.)\n',
    );
    expect((await project.addConvention({ ...stated, replaces: 'Nothing' })).diagnostics).toMatchObject([
      { code: 'convention-unknown' },
    ]);
    expect(await textOf(project, `${ROOT}/guides/index.md`)).toBe(before);
  });
});

describe('discovery', () => {
  it.each([
    [
      'package.json',
      '\ufeff{"type":"module","dependencies":{"react":"1"},"description":"vue"}',
      'JavaScript, ES modules, React',
    ],
    [
      'api/pyproject.toml',
      '[project]\ndescription = "flask"\ndependencies = ["FastAPI[all]>=1"]\n[dependency-groups]\ndev = ["pytest"]\n[tool.ruff]\n',
      'Python, FastAPI, pytest, Ruff',
    ],
    [
      'pyproject.toml',
      '[tool.poetry.dependencies]\nDjango = "5"\n[tool.poetry.group.dev.dependencies]\nmypy = "1"\n',
      'Python, Django, Poetry, mypy',
    ],
    ['Pipfile', '[packages]\nflask = "*"\n', 'Python, Flask'],
    ['requirements-dev.txt', '# django\r\nflask-cors==1\r\nSQLAlchemy~=2\r\n', 'Python, SQLAlchemy'],
    [
      'setup.py',
      'setup(name="black", install_requires=[\n"celery[redis]>=5", # "django"\n\'pandas\'])',
      'Python, Celery, pandas',
    ],
    [
      'pom.xml',
      '<groupId>org.springframework.boot</groupId><!-- <groupId>io.ktor</groupId> --><exclusions><groupId>junit</groupId></exclusions>',
      'JVM, Maven, Spring Boot',
    ],
    [
      'app/build.gradle.kts',
      'plugins { kotlin("jvm") }\n// id("io.quarkus")\nmaven("https://repo.test"); testImplementation("org.junit.jupiter:junit-jupiter:5")',
      'JVM, Gradle, Kotlin, JUnit',
    ],
  ])('reads %s', async (file, text, names) => {
    const project = memoryProject({ [file]: text, 'node_modules/x/package.json': '{"dependencies":{"koa":"1"}}' });
    expect(
      unwrap(await project.discoverConventions())
        .facts.map(({ name }) => name)
        .join(', '),
    ).toBe(names);
  });

  it('offers each difference singly, and keeps what a person wrote or a broken manifest gave', async () => {
    const file = `${ROOT}/guides/stack.md`;
    const kept = '# Stack\n\n- We like it.\n- Tests: pytest (from `pyproject.toml`)\n';
    const project = memoryProject({
      'package.json': '{"devDependencies":{"vitest":"1"}}',
      'pyproject.toml': '[project',
      [file]: `${kept}- Tests: Jest (from \`package.json\`)\n`,
    });
    const found = await project.discoverConventions();
    expect(found.diagnostics).toMatchObject([{ code: 'package-manifest-unreadable', file: 'pyproject.toml' }]);
    const [first, ...rest] = found.value.differences;
    expect(rest.map(({ kind }) => kind)).toEqual(['add', 'remove']);
    unwrap(
      await project.apply(unwrap(await project.discoverConventions({ only: rest.map(({ entry }) => entry) })).plan),
    );
    expect(await textOf(project, file)).toBe(`${kept}- Tests: Vitest (from \`package.json\`)\n`);
    expect(unwrap(await project.discoverConventions()).differences).toEqual([first]);
  });
});
