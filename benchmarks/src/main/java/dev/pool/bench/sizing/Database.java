package dev.pool.bench.sizing;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** A query through HikariCP on the PostgreSQL that {@code benchmarks/sizing} has started. */
final class Database implements Runnable {
    private static final int CONNECTIONS = 10;
    private static final int WARM_UP_QUERIES = 3000;

    private final HikariDataSource source = new HikariDataSource();

    Database() {
        source.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + Integer.parseInt(System.getenv("PGPORT")) + "/postgres");
        source.setUsername("bench");
        source.setPassword(System.getenv("PGPASSWORD"));
        source.setMaximumPoolSize(CONNECTIONS);
        for (int i = 0; i < WARM_UP_QUERIES || source.getHikariPoolMXBean().getTotalConnections() < CONNECTIONS; i++) {
            query("select 1");
        }
    }

    @Override
    public void run() {
        query("select count(*), pg_sleep(0.005) from pg_class");
    }

    /** Runs what another part of the app would, and returns how long it waited for its connection. */
    long unrelatedQuery() {
        return query("select 1");
    }

    private long query(String sql) {
        long start = System.nanoTime();
        try (Connection connection = source.getConnection()) {
            long waited = System.nanoTime() - start;
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.execute();
            }
            return waited;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
