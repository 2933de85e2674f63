package io.tallystream.local;

import java.util.List;

/** A server program: the names that it goes by, and its packages. */
enum Program {
  REDIS("redis", List.of("redis-server", "valkey-server"), "redis-server", "redis-server"),
  MYSQL("mysql", List.of("mysqld", "mariadbd"), "mysql-server", "mariadb-server");

  final String folder;
  final String condaPackage;
  final String debianPackage;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  final List<String> executables;

  Program(String folder, List<String> executables, String condaPackage, String debianPackage) {
    this.folder = folder;
    this.executables = executables;
    this.condaPackage = condaPackage;
    this.debianPackage = debianPackage;
  }
}
