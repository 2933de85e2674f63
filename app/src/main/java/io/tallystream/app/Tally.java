package io.tallystream.app;

import io.tallystream.app.lifecycle.DropCommand;
import io.tallystream.app.lifecycle.EndBatchCommand;
import io.tallystream.app.lifecycle.ExportCommand;
import io.tallystream.app.lifecycle.ForgetCommand;
import io.tallystream.app.rejects.RejectsCommand;
import io.tallystream.app.repair.RebuildCommand;
import io.tallystream.app.repair.VerifyCommand;
import io.tallystream.app.replay.ReplayCommand;
import io.tallystream.app.settings.Exit;
import io.tallystream.app.settings.WrongCallException;
import io.tallystream.core.TallyException;
import io.tallystream.core.Text;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. A command returns its exit status, or throws a {@link TallyException}. */
@Command(
    name = "tally",
    description = "Exact likes, views, active users and unread badges on Kafka, Redis and MySQL.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Tally.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    subcommands = {
      DemoCommand.class,
      UpCommand.class,
      RunCommand.class,
      ReplayCommand.class,
      FollowCommand.class,
      StatusCommand.class,
      RejectsCommand.class,
      VerifyCommand.class,
      RebuildCommand.class,
      MirrorCommand.class,
      ExportCommand.class,
      ForgetCommand.class,
      EndBatchCommand.Undo.class,
      EndBatchCommand.Confirm.class,
      TopicsCommand.class,
      UpgradeCommand.class,
      UnblockCommand.class,
      DropCommand.class,
      HelpCommand.class,
    })
public final class Tally {
  private Tally() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  /** The whole command line, for tests to run with their own output. */
  public static CommandLine commandLine() {
    return new CommandLine(new Tally())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, args) -> wrongCall(e))
        .setExecutionExceptionHandler(Tally::failed);
  }

  private static int wrongCall(ParameterException e) {
    CommandLine command = e.getCommandLine();
    var err = command.getErr();
    if (e instanceof UnmatchedArgumentException unknown && !unknown.getUnmatched().isEmpty()) {
      // Only as far as a name goes: what follows may be a password.
      String name = unknown.getUnmatched().get(0).replaceFirst("(?s)([=:]).+", "$1...");
      err.println("tally: " + Text.quote(name) + " is not a command or flag here");
      unknown.printSuggestions(err);
    } else if (command.getParent() == null) {
      command.usage(err);
      return Exit.WRONG_CALL;
    } else {
      String message = String.valueOf(e.getMessage());
      err.println("tally: " + message.replaceAll("(?<=://|password=)[^\\s']+", "..."));
    }
    err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    return Exit.WRONG_CALL;
  }

  private static int failed(Exception e, CommandLine command, ParseResult call) throws Exception {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof TallyException complete) {
        command.getErr().println("tally: " + complete.getMessage());
        return complete instanceof WrongCallException ? Exit.WRONG_CALL : Exit.FAILED;
      }
    }
    throw e; // A fault of ours: picocli prints the trace, and exits with FAILED.
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Tally.class.getPackage().getImplementationVersion();
      return new String[] {"Tallystream " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
