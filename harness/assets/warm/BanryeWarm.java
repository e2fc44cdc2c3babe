import java.io.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.jar.*;

/** The warm runner for Java: one JVM, with a fresh class loader and streams for each case. */
public final class BanryeWarm {
    /** Calls that change the JVM for later cases, or end it in a way that cannot be stood in for. */
    private static final Set<String> GLOBAL = Set.of("addShutdownHook", "halt", "setProperty", "setProperties",
        "clearProperty", "setDefault", "setDefaultUncaughtExceptionHandler", "setSecurityManager", "getProperties",
        "deleteOnExit", "exec", "inheritIO", "startVirtualThread", "ofVirtual", "newVirtualThreadPerTaskExecutor",
        "runAsync", "supplyAsync");
    /** Calls that this class stands in for. IO.readln would keep one case's input for the next. */
    private static final Set<String> REDIRECTED = Set.of("java/lang/System.exit", "java/lang/IO.readln");
    /** A finaliser would run in a later case, and a caught overflow would hide that the stack is smaller here. */
    private static final Set<String> UNFIT_NAMES = Set.of("finalize", "java/lang/StackOverflowError");
    /** The names of all classes and methods that reach or start a thread hold one of these. */
    private static final List<String> THREAD_WORDS = List.of("Thread", "concurrent", "parallel", "Timer", "coroutines");
    /** The kinds of a reply. */
    private static final long RAN = 0, UNFIT = 1, DECLINED = 2;
    /** A new JVM compiles later and into larger frames, so a case must make do with this share of the stack. */
    private static final int STACK_DIVISOR = 4;
    private static final int VERSION = Runtime.version().feature();
    /** From this version on, `main` may be an instance's, lack arguments, and not be public. */
    private static final int FLEXIBLE_MAIN_VERSION = 25;
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static final FileInputStream STDIN = new FileInputStream(FileDescriptor.in);
    private static final FileOutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
    private static final FileOutputStream STDERR = new FileOutputStream(FileDescriptor.err);
    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override public void uncaughtException(Thread thread, Throwable error) {
            noteExhaustion(error);
            if (!(error instanceof Exit)) super.uncaughtException(thread, error);
        }
    };
    private static final Charset OUTPUT_CHARSET =
        Charset.forName(System.getProperty("stdout.encoding", Charset.defaultCharset().name()));
    private static final Meter METER = new Meter();
    /** The packages of Kotlin's library, whose classes are loaded once for all cases. */
    private static final List<String> LIBRARY_FOLDERS = List.of("kotlin/", "META-INF/", "org/intellij/", "org/jetbrains/");
    private static ClassLoader library = BanryeWarm.class.getClassLoader();
    private static boolean unfit;
    /** Whether the program can reach standard output other than through System.out. */
    private static boolean usesDescriptors;
    /** Whether the program could change its thread, or leave something in it. Then each case gets a new one. */
    private static boolean namesThreads;
    private static volatile int exitCode;
    private static volatile boolean hasExited;
    private static volatile boolean needsNewProcess;
    /** The count of written bytes at the point after which a new JVM would have written no more, or null. */
    private static volatile Long writtenAtEnd;
    private static BufferedReader lines;

    private static final class Exit extends Error {
        Exit() { super(null, null, false, false); }
    }

    /** Stands in for System.exit. Handlers and other threads go on after it, so what they write is watched. */
    public static synchronized void exit(int code) {
        if (!hasExited) {
            hasExited = true;
            exitCode = code & 0xff;
            // Only Windows keeps the other bits.
            needsNewProcess |= exitCode != code && File.separatorChar == '\\';
            expectNoMoreWrites();
        }
        throw new Exit();
    }

    /** Stands in for IO.readln. */
    public static synchronized String readln() {
        if (lines == null) {
            Charset charset = Charset.forName(System.getProperty("stdin.encoding", "UTF-8"));
            lines = new BufferedReader(new InputStreamReader(System.in, charset));
        }
        try {
            return lines.readLine();
        } catch (IOException error) {
            throw new IOError(error);
        }
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }

    private static synchronized void expectNoMoreWrites() {
        if (writtenAtEnd == null) writtenAtEnd = METER.writtenBytes();
    }

    /** A new JVM has more stack, and a heap that no earlier case has used. */
    private static void noteExhaustion(Throwable error) {
        if (error instanceof InvocationTargetException) error = error.getCause();
        if (error instanceof VirtualMachineError) needsNewProcess = true;
    }

    /** The arguments are those of a plain run: -cp FOLDER MAIN, or -jar FILE. */
    public static void main(String[] args) throws Exception {
        String[] channel = System.getenv("BANRYE_WARM").split(" ");
        String folder = Character.isDigit(channel[0].charAt(0)) ? "/dev/fd/" : "";
        InputStream requests = new FileInputStream(folder + channel[0]);
        OutputStream replies = new FileOutputStream(folder + channel[1]);
        boolean isJar = args[0].equals("-jar");
        String mainClass = isJar ? loadJar(new File(args[1])) : args[2];
        if (!isJar) load(new File(args[1]), "");
        Callable<Void> serving = () -> {
            serve(requests, replies, mainClass);
            return null;
        };
        // Starting a thread for each case, and waking the one that waits for it, costs as much as a small case.
        if (namesThreads) serving.call();
        else inMainThread(serving);
    }

    private static void serve(InputStream requests, OutputStream replies, String mainClass) throws Exception {
        byte[] request = new byte[4096];
        reply(replies, 0, 0);
        for (int length; (length = requests.read(request)) > 0; ) {
            String[] words = new String(request, 4, length - 4, StandardCharsets.UTF_8).split("\0", -1);
            METER.start();
            runCase(mainClass, Arrays.copyOf(words, words.length - 1));
            long micros = METER.micros();
            long peakBytes = METER.peakBytes(micros);
            reply(replies, micros, peakBytes);
        }
    }

    /** The wait status, microseconds, peak kilobytes, and the kind. */
    private static void reply(OutputStream replies, long micros, long peakBytes) throws IOException {
        long kind = unfit ? UNFIT : needsNewProcess ? DECLINED : RAN;
        ByteBuffer reply = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        reply.putLong(exitCode << 8).putLong(micros).putLong(peakBytes >> 10).putLong(kind);
        replies.write(reply.array());
    }

    private static void runCase(String mainClass, String[] args) throws Exception {
        exitCode = 0;
        hasExited = false;
        needsNewProcess = false;
        writtenAtEnd = null;
        lines = null;
        System.setIn(new BufferedInputStream(new FilterInputStream(STDIN) {
            @Override public void close() {}
        }));
        System.setOut(printer(STDOUT));
        System.setErr(printer(STDERR));
        ClassLoader loader = new ClassLoader(library) {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] code = CLASSES.get(name);
                if (code == null) return super.loadClass(name, resolve);
                synchronized (this) {
                    Class<?> loaded = findLoadedClass(name);
                    return loaded != null ? loaded : defineClass(name, code, 0, code.length);
                }
            }
        };
        Callable<Void> program = () -> {
            Thread.currentThread().setContextClassLoader(loader);
            try {
                launch(Class.forName(mainClass, true, loader), args);
            } catch (Throwable error) {
                noteExhaustion(error);
                if (!hasExited) exitCode = 1;
            }
            return null;
        };
        if (namesThreads) {
            inMainThread(program);
            joinOtherThreads();
        } else {
            program.call();
            unfit |= THREADS.activeCount() > 1;
        }
        unfit |= !FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid();
        if (writtenAtEnd != null) needsNewProcess |= writtenAtEnd <= 0 || writtenAtEnd != METER.writtenBytes();
    }

    /** In a new thread that a program would take for the JVM's first. */
    private static void inMainThread(Callable<Void> work) throws Exception {
        FutureTask<Void> task = new FutureTask<>(work);
        Thread main = new Thread(THREADS, task, "main", METER.stackBytes / STACK_DIVISOR);
        main.start();
        main.join();
        task.get();
    }

    /** Calls `main` as this JVM's launcher would. */
    private static void launch(Class<?> type, String[] args) throws ReflectiveOperationException {
        boolean isFlexible = VERSION >= FLEXIBLE_MAIN_VERSION;
        Method method = isFlexible ? findMain(type, String[].class) : type.getMethod("main", String[].class);
        if (method == null) method = findMain(type);
        if (method == null || method.getReturnType() != void.class) throw new NoSuchMethodException("main");
        Object instance = null;
        if (isFlexible && !Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            if (Modifier.isPrivate(constructor.getModifiers())) throw new NoSuchMethodException("<init>");
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        method.setAccessible(true);
        method.invoke(instance, method.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
    }

    /** The `void main` with these parameters that a class declares or inherits, unless it is private. */
    private static Method findMain(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            Method declared = mainAmong(owner.getDeclaredMethods(), parameters);
            if (declared != null) return declared;
        }
        return mainAmong(type.getMethods(), parameters);
    }

    private static Method mainAmong(Method[] methods, Class<?>[] parameters) {
        for (Method method : methods) {
            boolean isMain = method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters);
            if (isMain && method.getReturnType() == void.class && !Modifier.isPrivate(method.getModifiers())) return method;
        }
        return null;
    }

    /** As the JVM makes System.out, except that closing it leaves the descriptor open for the next case. */
    private static PrintStream printer(FileOutputStream file) {
        OutputStream kept = new OutputStream() {
            @Override public void write(int value) throws IOException {
                if (!hasExited) file.write(value);
            }
            @Override public void write(byte[] bytes, int at, int count) throws IOException {
                if (!hasExited) file.write(bytes, at, count);
            }
            @Override public void close() {
                if (usesDescriptors && file == STDOUT) expectNoMoreWrites();
            }
        };
        // What `write(int)` leaves in this buffer is lost at the end, so its size is the JVM's own.
        return new PrintStream(new BufferedOutputStream(kept, VERSION > 17 ? 8192 : 128), true, OUTPUT_CHARSET);
    }

    /** A JVM waits for all threads but daemons. A daemon that lives on would run into the next case. */
    private static void joinOtherThreads() throws InterruptedException {
        while (THREADS.activeCount() > 0) {
            Thread[] alive = new Thread[THREADS.activeCount() + 8];
            Thread awaited = null;
            int count = THREADS.enumerate(alive);
            for (int i = 0; i < count; i++) if (!alive[i].isDaemon()) awaited = alive[i];
            if (awaited == null) {
                unfit |= count > 0;
                return;
            }
            awaited.join();
        }
    }

    private static void load(File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix + file.getName();
            if (file.isDirectory()) load(file, name + ".");
            else CLASSES.put(name.substring(0, name.length() - ".class".length()), redirect(Files.readAllBytes(file.toPath())));
        }
    }

    /** Gives the main class. */
    private static String loadJar(File file) throws IOException {
        library = new URLClassLoader(new URL[] {file.toURI().toURL()}, library);
        try (JarFile jar = new JarFile(file)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (!name.endsWith(".class") || LIBRARY_FOLDERS.stream().anyMatch(name::startsWith)) continue;
                String className = name.substring(0, name.length() - ".class".length()).replace('/', '.');
                CLASSES.put(className, redirect(jar.getInputStream(entry).readAllBytes()));
            }
            return Objects.requireNonNull(jar.getManifest().getMainAttributes().getValue("Main-Class"));
        }
    }

    /** Points each redirected call at this class, through two constants added at the pool's end. */
    private static byte[] redirect(byte[] code) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(code);
        int count = bytes.getChar(8), end = 10;
        int[] offsets = new int[count];
        String[] texts = new String[count];
        for (int index = 1; index < count; index++) {
            offsets[index] = end;
            switch (code[end]) {
                case 1:
                    texts[index] = new String(code, end + 3, bytes.getChar(end + 1), StandardCharsets.UTF_8);
                    unfit |= UNFIT_NAMES.contains(texts[index]);
                    namesThreads |= THREAD_WORDS.stream().anyMatch(texts[index]::contains);
                    usesDescriptors |= texts[index].equals("java/io/FileDescriptor") || texts[index].startsWith("/dev/");
                    end += 3 + bytes.getChar(end + 1);
                    break;
                case 5: case 6: end += 9; index++; break;
                case 7: case 8: case 16: case 19: case 20: end += 3; break;
                case 15: end += 4; break;
                default: end += 5;
            }
        }
        for (int at : offsets) {
            if (at == 0 || code[at] != 10) continue;
            String owner = texts[bytes.getChar(offsets[bytes.getChar(at + 1)] + 1)];
            String method = texts[bytes.getChar(offsets[bytes.getChar(at + 3)] + 1)];
            if (REDIRECTED.contains(owner + "." + method)) bytes.putChar(at + 1, (char) (count + 1));
            else unfit |= owner.startsWith("java/") && (GLOBAL.contains(method) || method.equals("exit"));
        }
        bytes.putChar(8, (char) (count + 2));
        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(patched);
        out.write(code, 0, end);
        out.writeByte(1);
        out.writeUTF("BanryeWarm");
        out.writeByte(7);
        out.writeShort(count);
        out.write(code, end, code.length - end);
        return patched.toByteArray();
    }

    /** Works out, from what a case takes here, a bound on what it would take in a new JVM. */
    private static final class Meter {
        /** A quicker case can have touched only a few megabytes of stack, and measuring it would slow it. */
        private static final long QUICK_MICROS = 3000;
        /** Below this, it matters little whether what was allocated was garbage. */
        private static final long SMALL_HEAP_BYTES = 16 << 20;
        /** More than a JVM has been seen to start with, for a system that does not say. */
        private static final long USUAL_START_UP_BYTES = 64 << 20;
        private final boolean hasStatus = new File("/proc/self/status").exists();
        private final long startUpBytes = hasStatus ? statusBytes("VmRSS:") : USUAL_START_UP_BYTES;
        private final com.sun.management.ThreadMXBean threads =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        private final com.sun.management.OperatingSystemMXBean system =
            (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        private final Method allocationCounter = allocationCounter();
        private final RandomAccessFile ioCounts = openIoCounts();
        final long stackBytes = stackBytes();
        private long residentBytes = startUpBytes;
        /** How much of a lasting thread's stack may be resident already, so that using it is no growth. */
        private long touchedStackBytes;
        private long startNanos, startCpuNanos, startAllocatedBytes, startThreadCount;

        void start() throws ReflectiveOperationException {
            startAllocatedBytes = allocatedBytes();
            startThreadCount = threads.getTotalStartedThreadCount();
            startCpuNanos = system.getProcessCpuTime();
            startNanos = System.nanoTime();
        }

        /** Threads that work side by side take more CPU time than the clock shows. */
        long micros() {
            long nanos = System.nanoTime() - startNanos;
            boolean mayBeParallel = threads.getTotalStartedThreadCount() - startThreadCount > 1;
            if (mayBeParallel && nanos / 1000 > QUICK_MICROS) nanos = Math.max(nanos, system.getProcessCpuTime() - startCpuNanos);
            return nanos / 1000;
        }

        long peakBytes(long micros) throws ReflectiveOperationException {
            long heapBytes = allocatedBytes() - startAllocatedBytes;
            if (allocationCounter == null) heapBytes = micros > QUICK_MICROS ? Long.MAX_VALUE : SMALL_HEAP_BYTES;
            if (heapBytes > SMALL_HEAP_BYTES) heapBytes = Math.min(heapBytes, takeHeapPeakBytes());
            return startUpBytes + heapBytes + (micros > QUICK_MICROS ? takeGrowthBytes() : 0);
        }

        /** The most that the heap has held since this was last asked. */
        private static long takeHeapPeakBytes() {
            List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
            long bytes = 0;
            for (MemoryPoolMXBean pool : pools) if (pool.getType() == MemoryType.HEAP) bytes += pool.getPeakUsage().getUsed();
            // Or else one large case's garbage would count against the later ones.
            if (bytes > Runtime.getRuntime().maxMemory() / 4) System.gc();
            for (MemoryPoolMXBean pool : pools) pool.resetPeakUsage();
            return bytes;
        }

        /** How far resident memory has risen since this was last asked. It covers stacks and direct buffers. */
        private long takeGrowthBytes() {
            if (!hasStatus) return stackBytes / STACK_DIVISOR + directBufferBytes();
            long growth = statusBytes("VmHWM:") - residentBytes;
            try (OutputStream control = new FileOutputStream("/proc/self/clear_refs")) {
                // This resets the peak; see proc(5).
                control.write('5');
            } catch (IOException error) {
                // The old peak stays, which is still a bound.
            }
            residentBytes = statusBytes("VmRSS:");
            long bytes = Math.max(growth, 0) + touchedStackBytes;
            if (!namesThreads) touchedStackBytes = Math.min(Math.max(touchedStackBytes, growth), stackBytes / STACK_DIVISOR);
            return bytes;
        }

        private static long directBufferBytes() {
            List<BufferPoolMXBean> pools = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class);
            return pools.stream().mapToLong(BufferPoolMXBean::getTotalCapacity).sum();
        }

        /** Rises with all that this process writes, to any file that counts. 0 if that is not known. */
        synchronized long writtenBytes() {
            try {
                if (ioCounts == null) return new File(".").list().length == 0 ? 1 + STDOUT.getChannel().size() : 0;
                byte[] text = new byte[256];
                ioCounts.seek(0);
                ioCounts.read(text);
                return numberAfter("wchar:", text);
            } catch (IOException error) {
                return 0;
            }
        }

        private long allocatedBytes() throws ReflectiveOperationException {
            return allocationCounter == null ? 0 : (Long) allocationCounter.invoke(threads);
        }

        /** Null on a JVM from before late 2023. */
        private static Method allocationCounter() {
            try {
                return com.sun.management.ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes");
            } catch (NoSuchMethodException error) {
                return null;
            }
        }

        private static RandomAccessFile openIoCounts() {
            try {
                return new RandomAccessFile("/proc/self/io", "r");
            } catch (IOException error) {
                return null;
            }
        }

        /** What the last -Xss says. 0, which means the usual size, if there is none. */
        private static long stackBytes() {
            long bytes = 0;
            for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
                if (!argument.startsWith("-Xss")) continue;
                int unit = "kmg".indexOf(Character.toLowerCase(argument.charAt(argument.length() - 1))) + 1;
                bytes = Long.parseLong(argument.substring("-Xss".length(), argument.length() - Math.min(unit, 1))) << 10 * unit;
            }
            return bytes;
        }

        private static long statusBytes(String label) {
            try (InputStream status = new FileInputStream("/proc/self/status")) {
                return numberAfter(label, status.readAllBytes()) << 10;
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }

        private static long numberAfter(String label, byte[] bytes) {
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            int start = text.indexOf(label);
            if (start < 0) return 0;
            return Long.parseLong(text.substring(start + label.length(), text.indexOf('\n', start)).replace("kB", "").trim());
        }
    }
}
