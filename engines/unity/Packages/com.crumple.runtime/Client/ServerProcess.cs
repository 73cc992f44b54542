using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Crumple
{
    /// <summary>A `crumple serve` of our own. It ends when this is disposed, or by itself once this process has gone.</summary>
    public sealed class ServerProcess : IDisposable
    {
        const int LogLines = 20, ExitMilliseconds = 2000;

        readonly Process process;
        readonly TimeSpan startTimeout;
        readonly string stopFile = Path.Combine(Path.GetTempPath(), $"crumple-{Guid.NewGuid():N}.stop");
        readonly Queue<string> log = new();
        readonly TaskCompletionSource<string> readyLine = new(TaskCreationOptions.RunContinuationsAsynchronously);
        readonly TaskCompletionSource<bool> logEnded = new(TaskCreationOptions.RunContinuationsAsynchronously);
        bool disposed;

        public int Id { get; }

        public bool IsRunning
        {
            get { lock (process) return !disposed && !process.HasExited; }
        }

        /// <summary>The last lines that it printed.</summary>
        public string Log
        {
            get { lock (log) return string.Join("\n", log); }
        }

        /// <summary>Starts it, and does not wait.</summary>
        public ServerProcess(ServerOptions options)
        {
            if (options.Command.Count == 0 || string.IsNullOrWhiteSpace(options.Command[0]))
                throw new CrumpleException("start", "The command that starts the Crumple server is empty.");
            startTimeout = options.StartTimeout;
            process = new Process { StartInfo = Describe(options, stopFile) };
            process.OutputDataReceived += (_, line) =>
            {
                if (line.Data == null || line.Data.StartsWith("{", StringComparison.Ordinal)) readyLine.TrySetResult(line.Data);
                else Keep(line.Data);
            };
            process.ErrorDataReceived += (_, line) =>
            {
                if (line.Data == null) logEnded.TrySetResult(true);
                else Keep(line.Data);
            };
            try
            {
                process.Start();
            }
            catch (Exception error) when (error is Win32Exception or NotSupportedException)
            {
                process.Dispose();
                throw new CrumpleException("start", $"Cannot run \"{options.Command[0]}\": {error.Message}");
            }
            Id = process.Id;
            process.BeginOutputReadLine();
            process.BeginErrorReadLine();
        }

        /// <summary>Blocks until it listens. One that does not is stopped.</summary>
        public ServerAddress WaitUntilReady()
        {
            try
            {
                if (!readyLine.Task.Wait(startTimeout))
                    throw new CrumpleException("start", $"It was not ready within {startTimeout.TotalSeconds} s. {Log}");
                if (readyLine.Task.Result != null) return ServerAddress.From(Json.Parse(readyLine.Task.Result));
                logEnded.Task.Wait(ExitMilliseconds);
                throw new CrumpleException("start", $"It ended before it was ready. {Log}");
            }
            catch (CrumpleException error)
            {
                Dispose();
                throw new CrumpleException("start", $"The Crumple server did not start. {error.Message}".TrimEnd());
            }
        }

        public void Dispose()
        {
            readyLine.TrySetResult(null);
            lock (process)
            {
                if (disposed) return;
                disposed = true;
                try
                {
                    if (!process.HasExited && !EndsWhenAsked()) process.Kill();
                    process.WaitForExit(ExitMilliseconds);
                }
                catch (Exception error) when (error is InvalidOperationException or Win32Exception)
                {
                    // It had ended already.
                }
                process.Dispose();
            }
        }

        /// <summary>Lets it finish a recording. A file asks it to, since Windows has no signal for that.</summary>
        bool EndsWhenAsked()
        {
            try
            {
                using var request = new FileStream(stopFile, FileMode.CreateNew, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete, 1, FileOptions.DeleteOnClose);
                return process.WaitForExit(ExitMilliseconds);
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                return false;
            }
        }

        static ProcessStartInfo Describe(ServerOptions options, string stopFile)
        {
            var start = new ProcessStartInfo(options.Command[0])
            {
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };
            using var self = Process.GetCurrentProcess();
            var words = options.Command.Skip(1).ToList();
            words.AddRange(new[] { "serve", options.Project, "--port", "0", "--tcp-port", "0", "--parent", self.Id.ToString(CultureInfo.InvariantCulture) });
            words.AddRange(new[] { "--stop-file", stopFile });
            if (options.Lockstep || options.HostPhysics) words.Add("--lockstep");
            if (options.HostPhysics) words.AddRange(new[] { "--physics", "host" });
            foreach (var word in words.Concat(options.Arguments)) start.ArgumentList.Add(word);
            return start;
        }

        void Keep(string line)
        {
            lock (log)
            {
                log.Enqueue(line);
                if (log.Count > LogLines) log.Dequeue();
            }
        }
    }
}
