package android.database;

/** A stand-in. */
public interface Cursor {}
