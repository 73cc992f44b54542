using System;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Crumple
{
    /// <summary>Lines of text over TCP on this machine. Nothing waits longer than it is told to.</summary>
    sealed class Connection : IDisposable
    {
        const int MaxPollMicroseconds = 1_000_000;

        readonly Socket socket = new(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        readonly int maxBytes;
        byte[] buffer = new byte[1 << 16];
        int start, searched, end;

        public Connection(int port, TimeSpan timeout, int maxBytes)
        {
            this.maxBytes = maxBytes;
            socket.SendTimeout = (int)timeout.TotalMilliseconds;
            try
            {
                var attempt = socket.BeginConnect(IPAddress.Loopback, port, null, null);
                if (!attempt.AsyncWaitHandle.WaitOne(timeout)) throw new SocketException((int)SocketError.TimedOut);
                socket.EndConnect(attempt);
            }
            catch (Exception error) when (error is SocketException or ArgumentException)
            {
                Dispose();
                throw new CrumpleException("connect", $"No Crumple server answers on port {port}: {error.Message}");
            }
        }

        /// <summary>False if the other end has gone, or takes no more.</summary>
        public bool Send(string line)
        {
            var bytes = Encoding.UTF8.GetBytes(line + "\n");
            try
            {
                for (var sent = 0; sent < bytes.Length;) sent += socket.Send(bytes, sent, bytes.Length - sent, SocketFlags.None);
                return true;
            }
            catch (SocketException)
            {
                return false;
            }
        }

        /// <summary>The next whole line, or null if there is none in time.</summary>
        public string Receive(TimeSpan wait)
        {
            var clock = Stopwatch.StartNew();
            while (true)
            {
                var newline = Array.IndexOf(buffer, (byte)'\n', searched, end - searched);
                if ((newline < 0 ? end : newline) - start > maxBytes)
                    throw new CrumpleException("oversized", $"The server sent a message of more than {maxBytes} bytes.");
                if (newline >= 0)
                {
                    var line = Encoding.UTF8.GetString(buffer, start, newline - start);
                    start = searched = newline + 1;
                    return line;
                }
                searched = end;
                var left = Math.Clamp((wait - clock.Elapsed).TotalMilliseconds * 1000, 0, MaxPollMicroseconds);
                if (!Fill((int)left) && clock.Elapsed >= wait) return null;
            }
        }

        bool Fill(int microseconds)
        {
            if (start > 0)
            {
                Buffer.BlockCopy(buffer, start, buffer, 0, end - start);
                (start, searched, end) = (0, searched - start, end - start);
            }
            if (end == buffer.Length) Array.Resize(ref buffer, 2 * end);
            int count;
            try
            {
                if (!socket.Poll(microseconds, SelectMode.SelectRead)) return false;
                count = socket.Receive(buffer, end, buffer.Length - end, SocketFlags.None);
            }
            catch (SocketException)
            {
                count = 0;
            }
            if (count == 0)
                throw new CrumpleException("closed", $"The server closed the connection{(end > 0 ? " in the middle of a message" : "")}.");
            end += count;
            return true;
        }

        public void Dispose() => socket.Dispose();
    }
}
