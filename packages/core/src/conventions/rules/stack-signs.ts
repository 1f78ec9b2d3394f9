// The dependencies that say something about a project's stack.

/**
 * Dependencies and plug-ins that say something about a project, by what they are used for. Each sign is
 * a name as the manifest spells it, in lower case, and the name that people know it by.
 */
export type Signs = Record<string, Record<string, string>>;

export const NPM_SIGNS: Signs = {
  Language: { typescript: 'TypeScript' },
  Framework: {
    react: 'React',
    'react-native': 'React Native',
    next: 'Next.js',
    vue: 'Vue',
    nuxt: 'Nuxt',
    svelte: 'Svelte',
    '@angular/core': 'Angular',
    'solid-js': 'Solid',
    astro: 'Astro',
    electron: 'Electron',
    express: 'Express',
    fastify: 'Fastify',
    koa: 'Koa',
    hono: 'Hono',
    '@nestjs/core': 'NestJS',
  },
  State: {
    '@reduxjs/toolkit': 'Redux Toolkit',
    redux: 'Redux',
    zustand: 'Zustand',
    mobx: 'MobX',
    pinia: 'Pinia',
    '@tanstack/react-query': 'TanStack Query',
  },
  Styling: { tailwindcss: 'Tailwind CSS', sass: 'Sass', less: 'Less', 'styled-components': 'styled-components' },
  API: { graphql: 'GraphQL', '@trpc/server': 'tRPC', '@grpc/grpc-js': 'gRPC' },
  Data: {
    '@prisma/client': 'Prisma',
    'drizzle-orm': 'Drizzle',
    typeorm: 'TypeORM',
    sequelize: 'Sequelize',
    mongoose: 'Mongoose',
    pg: 'node-postgres',
  },
  Models: { ai: 'AI SDK', openai: 'OpenAI SDK', '@anthropic-ai/sdk': 'Anthropic SDK', langchain: 'LangChain' },
  Build: {
    vite: 'Vite',
    webpack: 'webpack',
    rollup: 'Rollup',
    esbuild: 'esbuild',
    tsup: 'tsup',
    turbo: 'Turborepo',
    nx: 'Nx',
  },
  Tests: { vitest: 'Vitest', jest: 'Jest', mocha: 'Mocha', '@playwright/test': 'Playwright', cypress: 'Cypress' },
  Quality: { eslint: 'ESLint', prettier: 'Prettier', '@biomejs/biome': 'Biome', stylelint: 'Stylelint' },
};

export const PYTHON_SIGNS: Signs = {
  Framework: { django: 'Django', flask: 'Flask', fastapi: 'FastAPI', celery: 'Celery', streamlit: 'Streamlit' },
  API: { djangorestframework: 'Django REST framework', grpcio: 'gRPC', 'strawberry-graphql': 'Strawberry GraphQL' },
  Data: { sqlalchemy: 'SQLAlchemy', alembic: 'Alembic', pydantic: 'Pydantic', pandas: 'pandas' },
  Models: { openai: 'OpenAI SDK', anthropic: 'Anthropic SDK', langchain: 'LangChain', torch: 'PyTorch' },
  Build: { poetry: 'Poetry', uv: 'uv', pdm: 'PDM', hatchling: 'Hatchling', setuptools: 'setuptools' },
  Tests: { pytest: 'pytest', tox: 'tox', hypothesis: 'Hypothesis' },
  Quality: { ruff: 'Ruff', black: 'Black', flake8: 'Flake8', pylint: 'Pylint', mypy: 'mypy', pyright: 'Pyright' },
};

/** Groups, artifacts and plug-in ids. A sign also stands for the names that continue it after `.` or `-`. */
export const JVM_SIGNS: Signs = {
  Language: { 'org.jetbrains.kotlin': 'Kotlin' },
  Framework: {
    'org.springframework.boot': 'Spring Boot',
    'io.quarkus': 'Quarkus',
    'io.micronaut': 'Micronaut',
    'io.ktor': 'Ktor',
    'com.android.application': 'Android',
    'com.android.library': 'Android',
  },
  API: { 'io.grpc': 'gRPC', 'com.graphql-java': 'GraphQL Java' },
  Data: {
    'spring-boot-starter-data-jpa': 'Spring Data JPA',
    'hibernate-core': 'Hibernate',
    'org.mybatis': 'MyBatis',
    'org.flywaydb': 'Flyway',
    'org.liquibase': 'Liquibase',
  },
  Tests: {
    junit: 'JUnit',
    'org.junit': 'JUnit',
    'org.testng': 'TestNG',
    'org.mockito': 'Mockito',
    'io.kotest': 'Kotest',
    'spring-boot-starter-test': 'Spring Boot Test',
  },
  Quality: {
    checkstyle: 'Checkstyle',
    'maven-checkstyle-plugin': 'Checkstyle',
    'com.diffplug.spotless': 'Spotless',
    'com.github.spotbugs': 'SpotBugs',
    'io.gitlab.arturbosch.detekt': 'detekt',
    jacoco: 'JaCoCo',
  },
};
