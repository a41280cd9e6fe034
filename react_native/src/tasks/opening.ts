import type { Session } from '../session';

/** Awaits a further step of a load. The app never gets a model whose step failed, so it is closed. */
export async function closingOnFailure(session: Session, step: Promise<unknown>): Promise<unknown> {
  try {
    return await step;
  } catch (failure) {
    await session.close();
    throw failure;
  }
}
