package dev.pool.sample;

/**
 * One purchase.
 *
 * @param number counts up from 1
 * @param customer who placed it
 * @param cents its price
 */
public record Order(long number, String customer, int cents) {}
