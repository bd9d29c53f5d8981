package dev.pool.core.internal.support;

/** Keeps a subclass's fields a cache line away from the object before it. The int fills the gap after the header. */
public abstract class Padded {
    int gap;
    long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;
}
